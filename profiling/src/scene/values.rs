//! Range checks made while a file is parsed, so that the error shows the value's line.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec4};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::Herd;

/// As many creatures as a crowd holds.
pub const MAX_COUNT: usize = 1 << 20;

fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
    holds: impl Fn(&T) -> bool,
    expected: &str,
) -> Result<T, D::Error> {
    Some(T::deserialize(input)?).filter(holds).ok_or_else(|| Error::custom(format!("expected {expected}")))
}

/// Exactly `N` finite numbers. Read straight into an array, a longer list would lose its end unseen.
fn numbers<'de, D: Deserializer<'de>, const N: usize>(
    input: D,
    range: RangeInclusive<f32>,
    expected: &str,
) -> Result<[f32; N], D::Error> {
    let holds = |list: &Vec<f32>| list.len() == N && list.iter().all(|x| range.contains(x));
    checked(input, holds, expected).map(|list| std::array::from_fn(|i| list[i]))
}

pub fn finite<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    checked(input, |x: &f32| x.is_finite(), "a finite number")
}

pub fn positive<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f32>, D::Error> {
    checked(input, |x: &f32| x.is_finite() && *x > 0.0, "a number above 0").map(Some)
}

pub fn metres<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    checked(input, |x| (0.0..=1e6).contains(x), "metres, from 0 to 1,000,000")
}

pub fn river<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f32>, D::Error> {
    checked(input, |x| (1.0..=100.0).contains(x), "a width from 1 to 100 metres").map(Some)
}

pub fn sizes<'de, D: Deserializer<'de>>(input: D) -> Result<Vec2, D::Error> {
    let holds =
        |list: &Vec<f32>| matches!(list[..], [least, most] if [0.001, least, most, 1000.0].is_sorted());
    checked(input, holds, "two scales from 0.001 to 1000: the least, then the greatest")
        .map(|list| Vec2::from_slice(&list))
}

pub fn corners<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<Vec2>>, D::Error> {
    let is_corner = |corner: &Vec<f32>| corner.len() == 2 && corner.iter().all(|x| x.is_finite());
    let holds = |list: &Vec<Vec<f32>>| {
        list.len() >= 2 && list.iter().all(is_corner) && list.array_windows().all(|[a, b]| a != b)
    };
    let list = checked(input, holds, "two or more corners, each a finite x and z, and none twice in a row")?;
    Ok(Some(list.iter().map(|corner| Vec2::from_slice(corner)).collect()))
}

pub fn share<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    checked(input, |x| (0.0..=1.0).contains(x), "a number from 0 to 1")
}

pub fn field_of_view<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    checked(input, |x: &f32| *x > 0.0 && *x < 180.0, "degrees, above 0 and below 180")
}

pub fn count<'de, D: Deserializer<'de>, const LEAST: usize>(input: D) -> Result<Option<usize>, D::Error> {
    let expected = format!("a whole number from {LEAST} to {MAX_COUNT}");
    let holds = |x: &f64| x.fract() == 0.0 && (LEAST as f64..=MAX_COUNT as f64).contains(x);
    checked(input, holds, &expected).map(|x| Some(x as usize))
}

pub fn point<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec3>, D::Error> {
    numbers(input, f32::MIN..=f32::MAX, "three finite numbers: x, y and z").map(|xyz| Some(xyz.into()))
}

pub fn color<'de, D: Deserializer<'de>>(input: D) -> Result<Vec3, D::Error> {
    numbers(input, 0.0..=1.0, "three numbers from 0 to 1: red, green and blue").map(Vec3::from)
}

pub fn light<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec3>, D::Error> {
    numbers(input, 0.0..=100.0, "three numbers from 0 to 100: red, green and blue")
        .map(|rgb| Some(rgb.into()))
}

pub fn places<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Vec<Vec4>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Place(#[serde(deserialize_with = "place")] Vec4);

    fn place<'de, D: Deserializer<'de>>(input: D) -> Result<Vec4, D::Error> {
        numbers(input, f32::MIN..=f32::MAX, "four finite numbers: x, y, z and yaw").map(Vec4::from)
    }
    Ok(Some(Vec::deserialize(input)?.into_iter().map(|Place(place)| place).collect()))
}

pub fn clip<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    name_or_index(input).map(Some)
}

pub fn name_or_index<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let value = checked(input, |x: &toml::Value| x.is_str() || x.is_integer(), "a clip's name or index")?;
    Ok(value.as_str().map_or_else(|| value.to_string(), Into::into))
}

/// A lone `[herd]` is an easy slip, and the parser's own words for it are no help.
pub fn herds<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Herd>, D::Error> {
    struct Herds;
    impl<'de> Visitor<'de> for Herds {
        type Value = Vec<Herd>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("[[herd]] tables, in double brackets")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, herds: A) -> Result<Vec<Herd>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(herds))
        }
    }
    input.deserialize_seq(Herds)
}

//! Measures of pictures.

use std::ops::Range;

use image::{Rgb, RgbImage};
use pelage::glam::{Vec2, Vec3};

pub fn linear(pixel: &Rgb<u8>) -> Vec3 {
    pixel.0.map(fast_srgb8::srgb8_to_f32).into()
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

/// The red channel of a block of pixels, in linear light.
pub fn reds(picture: &RgbImage, xs: Range<u32>, ys: Range<u32>) -> Vec<f32> {
    ys.flat_map(|y| xs.clone().map(move |x| linear(&picture[(x, y)]).x)).collect()
}

pub fn deviation(values: &[f32]) -> f32 {
    let middle = mean(values.iter().copied());
    mean(values.iter().map(|value| (value - middle).powi(2))).sqrt()
}

/// The pixels that are not black.
pub fn covered(picture: &RgbImage) -> impl Iterator<Item = (u32, u32)> {
    picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 != [0; 3]).map(|(x, y, _)| (x, y))
}

/// The sum of the red channel, in linear light.
pub fn light(picture: &RgbImage) -> f32 {
    picture.pixels().map(|pixel| linear(pixel).x).sum()
}

/// The middle of that light, in pixels.
pub fn centroid(picture: &RgbImage) -> Vec2 {
    let moment =
        |(x, y, pixel)| (Vec2::new(x as f32, y as f32) + 0.5).as_dvec2() * f64::from(linear(pixel).x);
    picture.enumerate_pixels().map(moment).sum::<pelage::glam::DVec2>().as_vec2() / light(picture)
}

/// The share of the covered pixels that differ by more than rounding.
pub fn difference(a: &RgbImage, b: &RgbImage) -> f32 {
    let differs = |(a, b): &(&Rgb<u8>, &Rgb<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 2);
    a.pixels().zip(b.pixels()).filter(differs).count() as f32 / covered(a).count() as f32
}

/// Fails, and saves both pictures, if over `tolerance` of the covered pixels differ, or none is covered.
#[track_caller]
pub fn assert_alike(a: &RgbImage, b: &RgbImage, tolerance: f32) {
    let difference = difference(a, b);
    if difference.is_nan() || difference > tolerance {
        let name = std::thread::current().name().unwrap_or("test").replace("::", "-");
        let stem = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
        a.save(format!("{stem}-a.png")).and(b.save(format!("{stem}-b.png"))).unwrap();
        panic!("{difference} of the covered pixels differ: see {stem}-a.png and -b.png");
    }
}

//! Times frames side by side. After `--`, name some of the groups, or scene files of your own.

mod passes;
mod race;

use std::path::Path;

use anyhow::Result;
use pelage::glam::{UVec2, Vec3};
use pelage::{Coat, Method, Settings};
use pelage_cli::Gpu;
use pelage_cli::scene::{CoatChoice, Herd, Scene, Wall};
use race::{Entrant, SIZE, report};

type Group = fn(&Gpu) -> Result<()>;
const GROUPS: [(&str, Group); 5] =
    [("methods", methods), ("coats", coats), ("herds", herds), ("scale", scale), ("passes", passes::all)];

fn main() -> Result<()> {
    let mut words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if words.is_empty() {
        words = GROUPS.map(|(name, _)| name.into()).into();
    }
    let gpu = Gpu::new()?;
    println!("On {}, at {}x{} unless a row says otherwise", gpu.adapter, SIZE.x, SIZE.y);
    words.iter().try_for_each(|word| match GROUPS.iter().find(|(name, _)| name == word) {
        Some((_, group)) => group(&gpu),
        None => methods_on(&gpu, word, &Scene::open(Path::new(word))?),
    })
}

fn scene(name: &str) -> Result<Scene> {
    Scene::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/scenes/{name}.toml")))
}

fn with_herd(scene: &Scene, change: impl Fn(&mut Herd)) -> Scene {
    let mut scene = scene.clone();
    scene.herds.iter_mut().for_each(change);
    scene
}

fn with_settings(gpu: &Gpu, name: &str, scene: &Scene, change: fn(&mut Settings)) -> Result<Entrant> {
    let mut entrant = Entrant::new(gpu, name, scene, SIZE)?;
    change(&mut entrant.stage.view.settings);
    Ok(entrant)
}

fn methods(gpu: &Gpu) -> Result<()> {
    ["closeup", "shaggy", "pack", "herd", "stones"]
        .iter()
        .try_for_each(|name| methods_on(gpu, name, &scene(name)?))
}

fn methods_on(gpu: &Gpu, title: &str, scene: &Scene) -> Result<()> {
    let entrant = |name, change| with_settings(gpu, name, scene, change);
    let entrants = [
        entrant("adaptive", |_| {}),
        entrant("bare", |settings| settings.method = Method::Bare),
        entrant("classic", |settings| settings.method = Method::Classic),
        entrant("quality 0.5", |settings| settings.quality = 0.5),
        entrant("an idle budget", |settings| settings.budget.fragments = Some(u32::MAX)),
    ];
    report(gpu, title, entrants)
}

fn coats(gpu: &Gpu) -> Result<()> {
    for title in ["closeup", "pack"] {
        let scene = scene(title)?;
        let wearing = |coat: Coat| with_herd(&scene, |herd| herd.coat = CoatChoice::Given(coat.into()));
        report(
            gpu,
            title,
            Coat::PRESETS.iter().map(|&(name, coat)| Entrant::new(gpu, name, &wearing(coat), SIZE)),
        )?;
    }
    let (pack, riverbank) = (scene("pack")?, Scene::open("riverbank".as_ref())?);
    for (title, coat) in [("a plush pack", Coat::PLUSH), ("a pack of foxes", Coat::FOX)] {
        let dry = with_herd(&pack, |herd| herd.coat = CoatChoice::Given(coat.into()));
        let wet = with_herd(&dry, |herd| herd.wetness = 1.0);
        report(gpu, title, [Entrant::new(gpu, "dry", &dry, SIZE), Entrant::new(gpu, "wet", &wet, SIZE)])?;
    }
    let built_in = [("herd", &Scene::built_in()), ("riverbank", &riverbank)];
    report(gpu, "the built-in scenes", built_in.map(|(name, scene)| Entrant::new(gpu, name, scene, SIZE)))
}

/// Each is a model and a coat of its own, since they differ by a hair.
fn split_among(species: usize, scene: &Scene) -> Result<Scene> {
    let places = scene.herds[0].places();
    let herd = |index: usize| Herd {
        height: scene.herds[0].height.map(|height| height + 1e-4 * index as f32),
        at: Some(places.iter().skip(index).step_by(species).copied().collect()),
        count: None,
        ..scene.herds[0].clone()
    };
    Ok(Scene { herds: (0..species).map(herd).collect(), ..scene.clone() })
}

fn herds(gpu: &Gpu) -> Result<()> {
    let (herd, wall) = (scene("herd")?, scene("wall")?);
    let entrants = [
        Entrant::new(gpu, "1 species, 16 poses", &herd, SIZE),
        Entrant::new(gpu, "32 species", &split_among(32, &herd)?, SIZE),
        Entrant::new(gpu, "a pose each", &with_herd(&herd, |herd| herd.poses = herd.count), SIZE),
    ];
    report(gpu, "herd", entrants)?;
    let mut divided = herd.clone();
    divided
        .walls
        .push(Wall { from: Some(Vec3::new(-40.0, 0.0, 13.0)), to: Some(Vec3::new(40.0, 2.8, 13.3)) });
    for (title, scene) in
        [("an open herd", &herd), ("behind a wall", &wall), ("a wall past the front rows", &divided)]
    {
        let off = with_settings(gpu, "no occlusion", scene, |settings| settings.occlusion = false);
        report(gpu, title, [off, Entrant::new(gpu, "occlusion", scene, SIZE)])?;
    }
    Ok(())
}

fn scale(gpu: &Gpu) -> Result<()> {
    let vast = scene("vast")?;
    let [few, many] = [1000, 10_000].map(|count| with_herd(&vast, |herd| herd.count = Some(count)));
    let posed = with_herd(&few, |herd| herd.poses = herd.count);
    let sizes = [("10,000", &many), ("100,000", &vast), ("1,000", &few), ("1,000, a pose each", &posed)];
    report(gpu, "vast", sizes.map(|(name, scene)| Entrant::new(gpu, name, scene, SIZE)))?;

    let entrant = |(model, name, coat): (&str, _, Coat)| {
        let scene =
            with_herd(&many, |herd| (herd.model, herd.coat) = (model.into(), CoatChoice::Given(coat.into())));
        Entrant::new(gpu, name, &scene, UVec2::new(1920, 1080))
    };
    let kinds = [
        ("fox", "plush foxes", Coat::PLUSH),
        ("fox", "foxes", Coat::FOX),
        ("sheep", "sheep", Coat::WOOL),
        ("yak", "yaks", Coat::YAK),
    ];
    report(gpu, "10,000 at 1920x1080", kinds.map(entrant))
}

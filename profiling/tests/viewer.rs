//! The viewer: its cameras, files and limits without a window, and then the window itself.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};
use pelage::{Coat, Method, Pattern};
use pelage_cli::Gpu;
use pelage_cli::scene::{CoatChoice, CoatTable};
use pelage_cli::viewer::{Document, Mode, Picture, Rig, read_capture};
use tempfile::TempDir;

const SCENE: &str = r#"
camera = { eye = [-0.4, 0.5, 1.0], target = [0, 0.3, 0] }
stage = { background = [0, 0, 1] }
herd = [{ model = "fox.glb", coat = "coat.toml", count = 1 }]
"#;
const FOX: &[u8] = include_bytes!("../../examples/assets/fox.glb");

/// A folder with a scene, its model and its coat.
struct Files(TempDir);

impl Files {
    fn new() -> Result<Self> {
        let files = Self(TempDir::new()?);
        fs::write(files.path("scene.toml"), SCENE)?;
        fs::write(files.path("coat.toml"), "length = 0.03")?;
        fs::write(files.path("fox.glb"), FOX)?;
        Ok(files)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn open(&self) -> Result<(Gpu, Document)> {
        let gpu = Gpu::new()?;
        let document = Document::new(&gpu, Some(&self.path("scene.toml")))?;
        Ok((gpu, document))
    }
}

fn message<T>(outcome: Result<T>) -> String {
    format!("{:#}", outcome.err().expect("it should have failed"))
}

fn frame(gpu: &Gpu, document: &mut Document, picture: &mut Picture) -> Result<image::RgbImage> {
    picture.cull(gpu, &mut document.stage, UVec2::new(96, 64), 0.0)?;
    gpu.finish(gpu.encoder())?;
    assert!(picture.draw(gpu, &mut document.stage)?, "the counters are back once the GPU is idle");
    picture.canvas().expect("a frame was drawn").read(gpu)
}

/// A capture with a scope named `graze`. It is made once, since the profiler is global.
static CAPTURE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let frames = puffin::GlobalFrameView::default();
    puffin::set_scopes_on(true);
    {
        puffin::profile_scope!("graze");
    }
    puffin::GlobalProfiler::lock().new_frame();
    let mut bytes = Vec::new();
    frames.lock().write(&mut bytes).expect("a Vec grows to fit");
    bytes
});

#[test]
fn an_orbit_keeps_its_target_and_a_flight_its_eye() {
    let (eye, target) = (Vec3::new(3.0, 2.0, -1.0), Vec3::new(0.5, 0.0, 1.0));
    let mut orbit = Rig::new(eye, target);
    let mut flight = orbit.with_mode(Mode::Fly);
    assert!(orbit.eye().abs_diff_eq(eye, 1e-5));

    orbit.turn(Vec2::new(1.0, 100.0));
    assert_eq!(orbit.target, target);
    assert!((orbit.eye().distance(target) - eye.distance(target)).abs() < 1e-5);
    assert!((0.999..0.9999).contains(&(orbit.eye() - target).normalize().y), "it stops short of the pole");

    flight.turn(Vec2::new(1.0, 0.2));
    let ahead = flight.target;
    assert!(flight.eye().abs_diff_eq(eye, 1e-5) && ahead.distance(target) > 1.0);
    flight.slide(Vec3::NEG_Z);
    assert!(flight.eye().abs_diff_eq(ahead, 1e-5));
}

#[test]
fn a_saved_coat_loads_back_the_same() -> Result<()> {
    let files = Files::new()?;
    let coat =
        Coat { pattern: Pattern::UvCells, length: 1e-7, density: 1234.567, droop: 1.0 / 3.0, ..Coat::YAK };
    let table = CoatTable { coat, maps: [("length_map", "maps/a \"b\".png".into())].into() };
    for name in ["new.toml", "coat.toml"] {
        table.save(files.0.path(), name.as_ref())?;
        assert_eq!(CoatChoice::File(name.into()).load(files.0.path())?, table);
    }
    assert_eq!(fs::read_dir(&files.0)?.count(), 4, "no draft is left behind");
    Ok(())
}

#[test]
fn a_coat_saved_in_another_folder_still_finds_its_maps() -> Result<()> {
    let files = Files::new()?;
    let folder = files.0.path();
    fs::create_dir(files.path("coats"))?;
    image::GrayImage::new(4, 4).save(files.path("short.png"))?;
    let table = CoatTable { coat: Coat::FOX, maps: [("length_map", "short.png".into())].into() };
    table.save(folder, "coats/mine.toml".as_ref())?;
    assert!(fs::read_to_string(files.path("coats/mine.toml"))?.contains("../short.png"));
    let loaded = CoatChoice::File("coats/mine.toml".into()).load(folder)?;
    assert_eq!(loaded.load_maps(folder)?, table.load_maps(folder)?);
    Ok(())
}

#[test]
fn each_preset_has_a_coat_file_that_equals_it() -> Result<()> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../coats");
    for &(name, coat) in Coat::PRESETS {
        assert_eq!(CoatChoice::File(format!("{name}.toml").into()).load(&folder)?, coat.into());
    }
    Ok(())
}

#[test]
fn a_failed_save_leaves_every_file_as_it_was() -> Result<()> {
    let files = Files::new()?;
    let save = |coat: Coat, name: &str| message(CoatTable::from(coat).save(files.0.path(), name.as_ref()));
    assert!(save(Coat { droop: f32::NAN, ..Coat::PLUSH }, "coat.toml").contains("droop"));
    assert!(save(Coat::PLUSH, "scene.toml").contains("not a coat file"));
    assert!(save(Coat::PLUSH, "fox.glb").contains("ends in .toml"));
    assert!(save(Coat::PLUSH, "nowhere/coat.toml").contains("cannot save"));
    let mut permissions = fs::metadata(files.path("coat.toml"))?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(files.path("coat.toml"), permissions)?;
    assert!(save(Coat::PLUSH, "coat.toml").contains("read-only"));

    assert_eq!(fs::read_to_string(files.path("coat.toml"))?, "length = 0.03");
    assert_eq!(fs::read_to_string(files.path("scene.toml"))?, SCENE);
    assert_eq!(fs::read_dir(&files.0)?.count(), 3);
    Ok(())
}

#[test]
fn a_broken_edit_keeps_the_picture_and_its_fix_keeps_the_camera() -> Result<()> {
    let files = Files::new()?;
    let (gpu, mut document) = files.open()?;
    let mut picture = Picture::new(&gpu);
    document.rig.zoom(2.0);
    document.stage.view.settings.method = Method::Bare;
    let rig = document.rig;
    assert!(document.refresh(&gpu).is_none());

    let twelve = SCENE.replace("count = 1", "count = 12");
    for (name, fixed) in [("scene.toml", twelve.as_bytes()), ("coat.toml", b"length = 0.1"), ("fox.glb", FOX)]
    {
        let before = frame(&gpu, &mut document, &mut picture)?;
        fs::write(files.path(name), "broken")?;
        let error = message(document.refresh(&gpu).expect("the edit is noticed"));
        assert!(error.contains(name), "{error}");
        assert!(frame(&gpu, &mut document, &mut picture)? == before);
        fs::write(files.path(name), fixed)?;
        document.refresh(&gpu).expect("the fix is noticed")?;
    }
    assert_eq!((document.stage.creatures, document.coat(0)?.coat.length), (12, 0.1));
    assert_eq!((document.rig, document.stage.view.settings.method), (rig, Method::Bare));
    Ok(())
}

#[test]
fn an_opened_file_appears_with_its_own_camera_once_it_loads() -> Result<()> {
    let files = Files::new()?;
    let (gpu, mut document) = files.open()?;
    assert!(message(document.open(&gpu, &files.path("next.toml"))).contains("next.toml"));
    assert_eq!(document.stage.creatures, 1);
    fs::write(files.path("next.toml"), "camera = { eye = [5, 1, 2] }\n[[herd]]\nmodel = \"fox\"\ncount = 3")?;
    document.refresh(&gpu).expect("the new file is noticed")?;
    assert_eq!(document.stage.creatures, 3);
    assert!(document.rig.eye().abs_diff_eq(Vec3::new(5.0, 1.0, 2.0), 1e-4));
    Ok(())
}

#[test]
fn a_coat_edit_shows_at_once_and_outlasts_a_new_herd_size() -> Result<()> {
    let files = Files::new()?;
    let (gpu, mut document) = files.open()?;
    let mut picture = Picture::new(&gpu);
    let before = frame(&gpu, &mut document, &mut picture)?;
    let dark = Coat { root_shade: 0.1, tip_shade: 0.1, ..Coat::PLUSH };
    document.set_coat(0, dark.into())?;
    let red = |picture: &image::RgbImage| picture.pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>();
    assert!(red(&frame(&gpu, &mut document, &mut picture)?) < red(&before) * 3 / 4);

    assert_eq!(document.save_coat(0)?, files.path("coat.toml"));
    assert!(document.refresh(&gpu).is_none(), "our own save is no edit");
    // With the file gone, the model can only come from memory.
    fs::remove_file(files.path("fox.glb"))?;
    document.edit_herd(&gpu, 0, |herd| herd.count = Some(100_000))?;
    assert_eq!((document.stage.creatures, document.coat(0)?), (100_000, dark.into()));
    Ok(())
}

#[test]
fn the_reference_of_a_big_herd_is_never_drawn() -> Result<()> {
    let (gpu, mut document) = Files::new()?.open()?;
    let mut picture = Picture::new(&gpu);
    let before = frame(&gpu, &mut document, &mut picture)?;
    document.edit_herd(&gpu, 0, |herd| herd.count = Some(100_000))?;
    document.stage.view.settings.method = Method::Reference;
    assert!(frame(&gpu, &mut document, &mut picture)? == before);
    assert!(picture.is_too_heavy());

    document.stage.view.settings.method = Method::Adaptive;
    assert!(frame(&gpu, &mut document, &mut picture)? != before);
    Ok(())
}

#[test]
fn a_capture_is_read_and_a_damaged_one_is_named() -> Result<()> {
    let (files, bytes) = (Files::new()?, &*CAPTURE);
    let path = files.path("run.puffin");
    fs::write(&path, bytes)?;
    assert!(read_capture(&path)?.scope_collection().fetch_by_name("graze").is_some());
    for damaged in [&[][..], b"PUF0", b"not a capture", &bytes[..bytes.len() - 1]] {
        fs::write(&path, damaged)?;
        assert!(message(read_capture(&path)).contains("run.puffin is not a usable puffin capture"));
    }
    Ok(())
}

#[cfg(target_os = "linux")]
#[path = "viewer/window.rs"]
mod window;

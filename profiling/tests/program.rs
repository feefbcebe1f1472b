//! The `pelage` program, run as people run it.

use std::fs;
use std::ops::Range;
use std::process::Command;

use glam::{Vec3, Vec3Swizzles};
use image::RgbImage;
use pelage_cli::scene::Scene;
use puffin::{FrameData, FrameView, Reader};
use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run in.
struct Folder(TempDir);

const PACK: &str = "[camera]\neye = [0, 1, 2]\ntarget = [0, 0.3, 0]\n[[herd]]\nmodel = \"fox\"\ncount = 9\n";
const SMALL: &str = "render scene.toml -o out.png --size 160x90 --stats stats.json";

impl Folder {
    fn with_scene(scene: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// Returns standard output after a success, and standard error after a failure.
    #[track_caller]
    fn run(&self, arguments: &str, code: i32) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pelage"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(if code == 0 { output.stdout } else { output.stderr }).unwrap()
    }

    fn picture(&self, name: &str) -> RgbImage {
        image::open(self.0.path().join(name)).unwrap().into_rgb8()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.0.path().join(name)).unwrap()).unwrap()
    }

    #[track_caller]
    fn render(&self, options: &str) -> (RgbImage, Value) {
        self.run(&format!("{SMALL} {options}"), 0);
        (self.picture("out.png"), self.json("stats.json"))
    }
}

fn orange_pixels(picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] > 100 && pixel[0] / 3 > pixel[1] / 2).count()
}

#[test]
fn with_no_arguments_it_renders_the_built_in_herd() {
    let folder = Folder::with_scene("");
    let report = folder.run("", 0);
    assert!(report.contains("of 500 creatures") && report.contains("a frame (median)"), "{report}");
    let picture = folder.picture("herd.png");
    let count = |holds: fn([u8; 3]) -> bool| picture.pixels().filter(|pixel| holds(pixel.0)).count();
    let (fleece, grass) = (count(|[r, g, b]| r > 190 && r > g && g > b), count(|[r, g, b]| g > r && r > b));
    assert!(orange_pixels(&picture) > 10_000 && fleece > 20_000 && grass > 200_000, "{fleece} and {grass}");
}

#[test]
fn the_picture_depends_on_the_time_and_not_on_the_frames_or_culling() {
    let folder = Folder::with_scene(PACK);
    let (picture, stats) = folder.render("--time 0.3");
    assert!(picture == folder.render("--time 0.3 --frames 4").0);
    assert!(picture != folder.render("--time 0.5").0);
    let (unculled, all) = folder.render("--time 0.3 --no-cull");
    assert!(picture == unculled);
    assert_eq!((&stats["creatures"], &all["visible"]), (&9.into(), &9.into()));
    assert!(stats["visible"].as_u64() < Some(9) && stats["frame_ms"].as_f64() > Some(0.0));
}

#[test]
fn a_wall_spares_the_triangles_behind_it_unless_occlusion_is_off() {
    let folder = Folder::with_scene(&format!("{PACK}[[wall]]\nfrom = [-9, 0, -0.8]\nto = [9, 2, -0.9]\n"));
    let [(on, few), (off, all)] =
        ["--frames 2", "--frames 2 --no-occlusion"].map(|options| folder.render(options));
    assert!(on == off && orange_pixels(&on) > 100);
    assert_eq!((&few["hidden"], &all["hidden"]), (&3.into(), &0.into()));
    assert!(few["triangles"].as_u64() < all["triangles"].as_u64() && all["visible"].as_u64() < Some(9));
}

#[test]
fn the_riverbank_has_its_stones_and_darkens_in_rain() {
    let folder = Folder::with_scene("");
    let [dry, wet] = ["", "--rain"].map(|rain| {
        folder.run(&format!("render riverbank -o out.png --size 160x90 --stats stats.json {rain}"), 0);
        folder.picture("out.png")
    });
    let share =
        |holds: fn([u8; 3]) -> bool| dry.pixels().filter(|pixel| holds(pixel.0)).count() as f32 / 14_400.0;
    assert!(share(|[r, g, b]| g > r && r > b) > 0.15 && share(|[r, g, b]| b > r && g > r && b < 160) > 0.15);
    let light = |picture: &RgbImage| picture.iter().map(|&value| f32::from(value)).sum::<f32>();
    assert!(light(&wet) < 0.92 * light(&dry) && folder.json("stats.json")["creatures"].as_u64() > Some(800));
}

#[test]
fn a_fence_follows_the_ground_without_gaps_and_stones_leave_the_ford_clear() {
    let scene = Scene::open("riverbank".as_ref()).unwrap();
    let (ground, mut stones) = (scene.ground(), 0);
    for herd in &scene.herds {
        let places = herd.transforms(ground, -1.0..1.0, 0).unwrap();
        if let Some(strew) = herd.strew {
            assert!(places.iter().all(|place| (strew.ford / 2.0..=strew.length / 2.0).contains(&place.translation.x.abs())));
            stones += places.len();
        } else if herd.along.is_some() {
            let ends: Vec<_> =
                places.iter().map(|run| [-1.0, 1.0].map(|x| run.transform_point3(x * Vec3::X))).collect();
            assert!(ends.as_flattened().iter().all(|end| (end.y - ground.height(end.xz())).abs() < 1e-4));
            assert!(
                ends.array_windows().all(|[a, b]| a[1].abs_diff_eq(b[0], 1e-4))
                    && ends[ends.len() - 1][1].y > 1.0
            );
        }
    }
    assert_eq!(stones, 800);
}

#[test]
fn a_fence_with_variety_has_no_gaps_and_a_tint_colours_it() {
    let fence = "[camera]\neye = [0, 0.6, 6]\n[[herd]]\nmodel = \"fence\"\ncoat = \"stone\"\nalong = [[-4, 0], [4, 0]]\n";
    let [plain, varied] = ["", "variety = 1\ntint = [4, 1, 0]"]
        .map(|more| Folder::with_scene(&format!("{fence}{more}")).render("").0);
    assert!(plain.pixels().zip(varied.pixels()).all(|(a, b)| (*a == plain[(0, 0)]) == (*b == plain[(0, 0)])));
    assert!(orange_pixels(&plain) == 0 && orange_pixels(&varied) > 100);
}

#[test]
fn every_method_draws_the_same_animals() {
    let folder = Folder::with_scene("[camera]\nfov = 30\n[[herd]]\nmodel = \"fox\"\ncount = 2\n");
    let shots = ["bare", "adaptive", "classic", "reference"]
        .map(|method| folder.render(&format!("--method {method}")));
    let triangles = shots.each_ref().map(|(_, stats)| stats["triangles"].as_u64().unwrap());
    assert!(triangles.is_sorted() && triangles[2] > 10 * triangles[1], "{triangles:?}");
    let areas = shots.each_ref().map(|(picture, _)| orange_pixels(picture));
    assert!(areas.iter().all(|area| area.abs_diff(areas[3]) < areas[3] / 2), "{areas:?}");
}

#[test]
fn the_references_tiles_join_up() {
    let folder = Folder::with_scene("[[herd]]\nmodel = \"fox\"\ncoat = { length = 0 }\n");
    let [bare, reference] = ["bare", "reference"].map(|method| {
        folder.run(&format!("render scene.toml -o out.png --size 641x481 --method {method}"), 0);
        folder.picture("out.png")
    });
    let apart = bare.pixels().zip(reference.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 40).count();
    assert!(apart < orange_pixels(&bare) / 10, "{apart} pixels differ");
}

#[test]
fn a_coat_is_a_preset_a_table_or_a_file_however_it_was_saved() {
    let picture = |coat: &str| {
        let folder = Folder::with_scene(&format!("\u{feff}{PACK}coat = {coat}\n").replace('\n', "\r\n"));
        folder.write("long.toml", "\u{feff}preset = \"plush\"\r\nlength = 0.1\r\ndensity = 200\r\n");
        folder.render("").0
    };
    assert!(picture("\"plush\"") == picture("{}"));
    assert!(picture("\"long.toml\"") == picture("{ length = 0.1, density = 200.0 }"));
    assert!(picture("\"long.toml\"") != picture("\"plush\""));
}

#[test]
fn bad_input_exits_1_and_names_the_cause() {
    for (line, words) in [
        ("hieght = 1", &["line 7", "unknown field `hieght`", "`height`", "`spacing`"][..]),
        ("coat = { lenght = 1 }", &["line 7", "unknown field `lenght`", "`length`"]),
        ("coat = { length = -1 }", &["line 7", "length must be from 0 to 10"]),
        ("[herd.coat]\nlength = 0.1\ncurl = 2\nrim = 1", &["line 9", "curl must be from 0 to 0.5"]),
        ("coat = { tip_color = [1, 1] }", &["line 7", "three numbers for tip_color"]),
        ("coat = { pattern = \"dots\" }", &["line 7", "uv_cells"]),
        ("coat = { length_map = \"gone.png\" }", &["length_map", "gone.png"]),
        ("coat = \"mink\"", &["line 7", "\"mink\"", "plush"]),
        ("coat = \"gone.toml\"", &["cannot read gone.toml"]),
        ("clip = \"Fly\"", &["\"Fly\"", "\"Walk\"", "\"Run\"", "\"Idle\""]),
        ("height = nan", &["line 7", "above 0"]),
        ("[stage]\nbackground = [128, 200, 255]", &["line 8", "from 0 to 1"]),
        ("poses = 0", &["line 7", "from 1"]),
        ("at = [[0, 0, 0]]", &["line 7", "x, y, z and yaw"]),
        ("at = [[0, 0, 0, 0]]", &["not both"]),
        ("[[herd]]\nmodel = \"gone.glb\"", &["herd 2", "gone.glb"]),
        ("[[herd]]\nmodel = \"fox\"\ncount = 1e12", &["line 9", "1048576"]),
    ] {
        let message = Folder::with_scene(&format!("{PACK}{line}\n")).run(SMALL, 1);
        assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
    }
    let folder = Folder::with_scene(PACK);
    assert!(Folder::with_scene("[herd]\nmodel = \"fox\"").run(SMALL, 1).contains("[[herd]]"));
    assert!(Folder::with_scene("").run(SMALL, 1).contains("no [[herd]]"));
    assert!(folder.run("render gone.toml", 1).contains("cannot read gone.toml"));
    assert!(folder.run("render scene.toml -o gone/out.png", 1).contains("gone/out.png"));
    assert!(folder.run("render scene.toml --stats scene.toml", 1).contains("overwrite"));
    assert!(folder.run("inspect scene.toml", 1).contains("scene.toml"));
}

#[test]
fn a_bad_command_line_exits_2() {
    let folder = Folder::with_scene(PACK);
    for (arguments, words) in [
        ("render --size 0x9", "from 1 to 8192"),
        ("render --method fast", "adaptive, classic, bare, reference"),
        ("render --frames 0", "--frames"),
        ("render --time nan", "finite"),
        ("render -o scene.toml", ".png"),
        ("paint", "paint"),
    ] {
        assert!(folder.run(arguments, 2).contains(words), "{arguments}");
    }
}

#[test]
fn inspect_reports_clips_and_posed_bounds() {
    let folder = Folder::with_scene("");
    let report = |options| {
        serde_json::from_str::<Value>(&folder.run(&format!("inspect fox --json {options}"), 0)).unwrap()
    };
    let rest = report("");
    assert_eq!(rest["clips"].as_array().unwrap().len(), 3);
    assert_eq!(rest["warnings"], Value::Array(Vec::new()));
    assert!(rest["fur_length_source"].as_str().unwrap().contains("COLOR_0"));
    assert!((rest["bounds"]["max"][1].as_f64().unwrap() - 0.6).abs() < 0.03);
    assert_ne!(report("--clip Run --time 0.1")["bounds"], rest["bounds"]);
    assert_eq!(report("--clip Run --time 0.1"), report("--clip 1 --time 0.1"));
}

/// Every scope on a track, with its data and its span.
fn scopes(capture: &FrameView, frame: &FrameData, track: &str) -> Vec<(String, String, Range<i64>)> {
    let frame = frame.unpacked().unwrap();
    let (_, info) = frame.thread_streams.iter().find(|(thread, _)| thread.name == track).expect(track);
    let (mut found, mut offsets) = (Vec::new(), vec![0]);
    while let Some(offset) = offsets.pop() {
        for scope in Reader::with_offset(&info.stream, offset).unwrap().map(Result::unwrap) {
            let name = capture.scope_collection().fetch_by_id(&scope.id).unwrap().name().to_string();
            found.push((name, scope.record.data.into(), scope.record.start_ns..scope.record.stop_ns()));
            offsets.push(scope.child_begin_position);
        }
    }
    found
}

#[test]
fn a_saved_capture_has_the_gpu_scopes_and_the_overdraw_figures() {
    let folder = Folder::with_scene(PACK);
    let table = folder.run("profile scene.toml -o run --frames 3 --size 400x300", 0);
    assert!(table.contains("GPU opaque") && table.contains("overdraw"), "{table}");
    let report = folder.json("run/report.json");
    let number = |key: &str| report[key].as_f64().expect(key);
    assert!((number("fragments") / number("covered_pixels") - number("overdraw_mean")).abs() < 1e-4);
    assert!(
        (number("fragments") / number("frame_ms") * 1e3 / number("fragments_per_second") - 1.0).abs() < 1e-6
    );
    assert!(number("overdraw_mean") > 1.0 && number("overdraw_peak") >= 2.0);
    assert_eq!(report["species"][0]["fragments"], report["fragments"]);
    assert_eq!(folder.picture("run/overdraw.png").dimensions(), (400, 300));

    let capture =
        FrameView::read(&mut fs::File::open(folder.0.path().join("run/capture.puffin")).unwrap()).unwrap();
    assert_eq!(capture.recent_frames().count(), 3);
    for frame in capture.recent_frames() {
        let find = |track, name: &str| {
            scopes(&capture, frame, track).into_iter().find(|scope| scope.0 == name).expect(name)
        };
        let (.., on_the_cpu) = find("main", "frame");
        for stage in ["cull", "graze", "opaque", "blended"] {
            let (.., span) = find("pelage GPU", &format!("pelage {stage}"));
            assert!(
                on_the_cpu.start < span.start && span.start < span.end && span.end < on_the_cpu.end,
                "{stage}"
            );
            assert!(report["stage_ms"][stage].as_f64() > Some(0.0));
        }
        assert!(find("pelage figures", "pelage fragments a second").1.parse::<f64>().unwrap() > 0.0);
        find("main", "pelage prepare");
    }
    let figures = scopes(&capture, &capture.latest_frame().unwrap(), "pelage figures");
    let figure = |name: &str| &figures.iter().find(|scope| scope.0 == name).expect(name).1;
    assert!(figure("pelage fragments").starts_with(&format!("{} shaded", report["fragments"])));
    assert_eq!(*figure("pelage covered pixels"), report["covered_pixels"].to_string());
    assert_eq!(*figure("pelage overdraw mean"), format!("{:.3}", number("overdraw_mean")));
}

#[test]
fn profile_takes_a_method_and_a_budget() {
    let folder = Folder::with_scene(PACK);
    let report = |options| {
        folder.run(&format!("profile scene.toml -o run --frames 1 --size 640x360 {options}"), 0);
        folder.json("run/report.json")
    };
    assert!(report("--method classic")["overdraw_mean"].as_f64() > Some(4.0));
    assert!(report("")["triangles"].as_u64() > Some(6000));
    assert!(report("--triangle-budget 4000")["triangles"].as_u64() <= Some(4000));
    assert!(folder.run("profile scene.toml -o scene.toml", 1).contains("cannot make the folder"));
}

#[test]
fn parts_can_be_shaved_or_given_another_coat_and_stay_in_place() {
    let picture = |keys: &str| {
        let folder = Folder::with_scene(&format!("{PACK}height = 0.9\nvariety = 1\n{keys}"));
        folder.run(SMALL, 0);
        folder.picture("out.png")
    };
    let apart = |a: &RgbImage, b: &RgbImage| {
        a.pixels().zip(b.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 40).count()
    };
    let (usual, shaved) =
        (picture("coat = { length = 0.2 }"), picture("coat = { length = 0.2 }\nbald = [\"body\"]"));
    assert!(apart(&usual, &shaved) > 300);
    let swapped = picture("coat = { length = 0 }\ncoats = { body = { length = 0.2 } }");
    assert!(apart(&usual, &swapped) < apart(&usual, &shaved) / 4);
}

#[test]
fn a_routine_walks_at_its_speed_and_lagging_fur_does_not_depend_on_the_frames_drawn() {
    let herd = |keys: &str| {
        format!(
            "[camera]\neye = [0, 9, 1]\ntarget = [0, 0, 1]\nfov = 20\n[[herd]]\nmodel = \"sheep\"\ncoat = \"yak\"\n{keys}"
        )
    };
    let walking = Folder::with_scene(&herd(
        "at = [[0, 0, 0, 0]]\nwander = 1e4\nroutine = [{ clip = \"Walk\", speed = 0.6 }]",
    ));
    let [one, many] = [1, 9].map(|frames| {
        walking.run(&format!("{SMALL} --time 2.5 --frames {frames}"), 0);
        walking.picture("out.png")
    });
    assert!(one.iter().zip(many.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));

    let placed = Folder::with_scene(&herd("at = [[0, 0, 1.5, 0]]"));
    placed.run(&format!("{SMALL} --time 2.5"), 0);
    let middle = |picture: &RgbImage| {
        let rows: Vec<_> = picture
            .enumerate_pixels()
            .filter(|(.., pixel)| *pixel != &picture[(0, 0)])
            .map(|(_, y, _)| y)
            .collect();
        rows.iter().sum::<u32>() as f32 / rows.len() as f32
    };
    assert!((middle(&one) - middle(&placed.picture("out.png"))).abs() < 1.5);
}

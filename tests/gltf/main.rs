//! Loads files built on the spot, and checks shapes, poses and refusals.

mod bad_input;
mod clips;
#[cfg(all(feature = "draco", feature = "meshopt"))]
mod codecs;
mod file;
mod fur;
mod limits;
mod morphs;
mod mutations;
mod shapes;
mod uris;

use file::File;
use glam::Vec3;
use pelage::{Bounds, Error, LoadOptions, Model};

impl File {
    #[track_caller]
    fn load(&self) -> Model {
        Model::from_gltf(&self.glb()).unwrap()
    }

    fn load_with(&self, choose: impl FnOnce(&mut LoadOptions)) -> pelage::Result<Model> {
        let mut options = LoadOptions::default();
        choose(&mut options);
        Model::from_gltf_with(&self.glb(), &options)
    }

    #[track_caller]
    fn rest_bounds(&self) -> Bounds {
        let model = self.load();
        model.bounds(&model.skeleton().rest()).unwrap()
    }
}

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-4), "{actual} is not {expected:?}");
}

#[track_caller]
fn assert_refused<T>(result: pelage::Result<T>, words: &str) {
    let Err(error) = result else { panic!("accepted, but should say {words:?}") };
    assert!(error.to_string().contains(words), "{error:?} does not say {words:?}");
}

/// The file is refused with the loader's own error, which has these words in its place or its fault.
#[track_caller]
fn assert_faulty(file: &File, words: &str) {
    let result = Model::from_gltf(&file.glb());
    assert!(matches!(result, Err(Error::File { .. })), "{:?} is not about {words:?}", result.err());
    assert_refused(result, words);
}

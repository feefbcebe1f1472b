//! Any bytes either load and can be posed, or give the loader's error.
//!
//! `RUSTC_BOOTSTRAP=1 cargo fuzz run load fuzz/corpus/load -- -rss_limit_mb=1024 -timeout=10`, after putting
//! some small `.glb` files in that folder.

#![no_main]

use pelage::{Error, Model};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match Model::from_gltf(bytes) {
    Ok(model) => {
        let (skeleton, morphs) = (model.skeleton(), model.morphs());
        assert!(model.morphed_bounds(&skeleton.rest(), morphs.rest()).unwrap().size().is_finite());
        for clip in model.clips().iter().take(4) {
            assert_eq!(skeleton.sample(clip, 0.4).len(), skeleton.joint_count());
            assert_eq!(morphs.sample(clip, 0.4).len(), morphs.rest().len());
        }
    }
    Err(error) => assert!(matches!(error, Error::File { .. }), "{error:?}"),
});

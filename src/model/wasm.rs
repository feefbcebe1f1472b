//! meshopt is C++, and wasm32-unknown-unknown has no C++ library to give it `new` and `delete`.

#![expect(unsafe_code, reason = "only to name the two symbols")]

use std::cell::RefCell;
use std::collections::BTreeMap;

thread_local! {
    /// By address. `u128` has the alignment that `new` promises.
    static BLOCKS: RefCell<BTreeMap<*mut u128, Vec<u128>>> = RefCell::default();
}

#[unsafe(export_name = "_Znwm")]
extern "C" fn new(bytes: usize) -> *mut u128 {
    let mut block = vec![0; bytes.div_ceil(size_of::<u128>()).max(1)];
    let address = block.as_mut_ptr();
    BLOCKS.with_borrow_mut(|blocks| blocks.insert(address, block));
    address
}

#[unsafe(export_name = "_ZdlPv")]
extern "C" fn delete(address: *mut u128) {
    BLOCKS.with_borrow_mut(|blocks| blocks.remove(&address));
}

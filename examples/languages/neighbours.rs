//! neighbours.cu in Rust. docs/guides/link-the-bitcode.md has the commands that build it.
#![no_std]
#![feature(abi_ptx)]

use core::slice;
use ptxrt::{block_dim_x, block_idx_x, free, malloc, println, syncthreads, thread_idx_x};

/// # Safety
/// `lists` has a slot for each thread of the launch.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn neighbours(lists: *mut *mut u32) {
    let (block, thread) = (block_idx_x(), thread_idx_x());
    let first = block * block_dim_x();
    let own = first + thread;
    let length = thread + 1;
    let mine = malloc(length as usize * size_of::<u32>()).cast::<u32>();
    assert!(!mine.is_null());
    for i in 0..length {
        unsafe { mine.add(i as usize).write((own + i).pow(2)) };
    }
    unsafe { lists.add(own as usize).write(mine) };

    unsafe { syncthreads() };

    let next = length % block_dim_x();
    let theirs = unsafe { lists.add((first + next) as usize).read() };
    let list = unsafe { slice::from_raw_parts(theirs, next as usize + 1) };
    let sum: u32 = list.iter().sum();
    unsafe { free(theirs.cast()) };
    println!("block {block}, thread {thread}: the list of thread {next} sums to {sum}");
}

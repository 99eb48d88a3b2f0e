//! The device C ABI as a Rust crate, with `println!`, a panic handler and an allocator on top.
//!
//! `<ptxrt/ptxrt.h>` says what each function does, and what its caller must ensure. The names here
//! lack the prefix, and a type's suffix is a module: `ptxrt_shuffle_f32` is `ptxrt::f32::shuffle`.
#![no_std]
#![feature(linkage, macro_metavar_expr_concat)]

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::{c_char, c_void};
use core::fmt::{self, Write};
use core::panic::PanicInfo;

pub const FULL_MASK: u32 = u32::MAX;
pub const ORDER_RELAXED: i32 = 0;
pub const ORDER_ACQUIRE: i32 = 2;
pub const ORDER_RELEASE: i32 = 3;
pub const ORDER_ACQ_REL: i32 = 4;
pub const ORDER_SEQ_CST: i32 = 5;
pub const SCOPE_SYSTEM: i32 = 0;
pub const SCOPE_DEVICE: i32 = 1;
pub const SCOPE_BLOCK: i32 = 2;

macro_rules! c_abi {
    (suffix = $suffix:expr; $($safety:ident fn $name:ident $parameters:tt $(-> $result:ty)?;)*) => {
        unsafe extern "C" {$(
            #[link_name = concat!("ptxrt_", stringify!($name), $suffix)]
            pub $safety fn $name $parameters $(-> $result)?;
        )*}
    };
}

// A function that waits for other threads is unsafe, because nothing checks that they arrive.
c_abi! {
    suffix = "";
    safe fn thread_idx_x() -> u32;
    safe fn thread_idx_y() -> u32;
    safe fn thread_idx_z() -> u32;
    safe fn block_idx_x() -> u32;
    safe fn block_idx_y() -> u32;
    safe fn block_idx_z() -> u32;
    safe fn block_dim_x() -> u32;
    safe fn block_dim_y() -> u32;
    safe fn block_dim_z() -> u32;
    safe fn grid_dim_x() -> u32;
    safe fn grid_dim_y() -> u32;
    safe fn grid_dim_z() -> u32;
    safe fn thread_idx(axis: i32) -> u32;
    safe fn block_idx(axis: i32) -> u32;
    safe fn block_dim(axis: i32) -> u32;
    safe fn grid_dim(axis: i32) -> u32;

    unsafe fn syncthreads();
    unsafe fn syncthreads_count(predicate: i32) -> i32;
    unsafe fn syncthreads_and(predicate: i32) -> i32;
    unsafe fn syncthreads_or(predicate: i32) -> i32;
    safe fn fence(order: i32, scope: i32);

    safe fn lane_id() -> u32;
    safe fn lane_count() -> u32;
    safe fn warp_id() -> u32;
    safe fn warp_slot() -> u32;
    safe fn sm_id() -> u32;
    safe fn sm_id_limit() -> u32;
    safe fn active_mask() -> u32;
    safe fn warp_mask() -> u32;
    safe fn first_lane(mask: u32) -> u32;
    safe fn last_lane(mask: u32) -> u32;
    safe fn is_first_lane(mask: u32) -> i32;
    safe fn lane_rank(mask: u32) -> u32;
    unsafe fn syncwarp(mask: u32);
    unsafe fn ballot(mask: u32, predicate: i32) -> u32;
    unsafe fn warp_any(mask: u32, predicate: i32) -> i32;
    unsafe fn warp_all(mask: u32, predicate: i32) -> i32;

    safe fn is_global(pointer: *const c_void) -> i32;
    safe fn is_shared(pointer: *const c_void) -> i32;
    safe fn is_constant(pointer: *const c_void) -> i32;
    safe fn is_local(pointer: *const c_void) -> i32;

    safe fn sleep_ns(nanoseconds: u32);
    safe fn clock32() -> u32;
    safe fn clock64() -> u64;
    safe fn time_ns() -> u64;

    // Unsafe, because it runs no destructor while other threads go on.
    unsafe fn exit_thread() -> !;
    safe fn trap() -> !;
    unsafe fn assert_fail(
        expr: *const c_char, file: *const c_char, line: u32, function: *const c_char
    ) -> !;
    unsafe fn vprintf(format: *const c_char, packed: *const c_void) -> i32;

    safe fn malloc(size: usize) -> *mut c_void;
    unsafe fn free(block: *mut c_void);
    safe fn calloc(count: usize, size: usize) -> *mut c_void;
    unsafe fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    safe fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void;
}

/// The module for a type, with the atomic, the reduction and the scans of each operation.
macro_rules! typed_c_abi {
    ($T:ident: $($operation:ident)*) => {
        pub mod $T {
            c_abi! {
                suffix = concat!("_", stringify!($T));
                unsafe fn shuffle(mask: u32, value: $T, lane: u32, width: u32) -> $T;
                unsafe fn shuffle_up(mask: u32, value: $T, delta: u32, width: u32) -> $T;
                unsafe fn shuffle_down(mask: u32, value: $T, delta: u32, width: u32) -> $T;
                unsafe fn shuffle_xor(mask: u32, value: $T, bits: u32, width: u32) -> $T;
                unsafe fn read_first_lane(mask: u32, value: $T) -> $T;
                unsafe fn match_any(mask: u32, value: $T) -> u32;
                unsafe fn match_all(mask: u32, value: $T) -> i32;
                unsafe fn atomic_load(address: *const $T, order: i32, scope: i32) -> $T;
                unsafe fn atomic_store(address: *mut $T, value: $T, order: i32, scope: i32);
                unsafe fn atomic_exchange(address: *mut $T, value: $T, order: i32, scope: i32) -> $T;
                unsafe fn atomic_cas(
                    address: *mut $T, expected: $T, desired: $T, order: i32, scope: i32
                ) -> $T;
                unsafe fn atomic_sub(address: *mut $T, value: $T, order: i32, scope: i32) -> $T;
            }
            $(operation_c_abi!($T, $operation);)*
        }
    };
}

macro_rules! operation_c_abi {
    ($T:ident, $operation:ident) => {
        c_abi! {
            suffix = concat!("_", stringify!($T));
            unsafe fn ${concat(atomic_, $operation)}(
                address: *mut $T, value: $T, order: i32, scope: i32
            ) -> $T;
            unsafe fn ${concat(warp_reduce_, $operation)}(mask: u32, value: $T) -> $T;
            unsafe fn ${concat(warp_inclusive_scan_, $operation)}(mask: u32, value: $T) -> $T;
            unsafe fn ${concat(warp_exclusive_scan_, $operation)}(mask: u32, value: $T) -> $T;
        }
    };
}

typed_c_abi!(i32: add min max and or xor);
typed_c_abi!(u32: add min max and or xor);
typed_c_abi!(i64: add min max and or xor);
typed_c_abi!(u64: add min max and or xor);
typed_c_abi!(f32: add min max);
typed_c_abi!(f64: add min max);

unsafe extern "C" {
    /// The host formats the text, so this costs the device far less than `println!` does.
    pub unsafe fn printf(format: *const c_char, ...) -> i32;
}

// `core` expects these two from a C library. They are weak, so that Rust units can be linked.

#[unsafe(no_mangle)]
#[linkage = "weak"]
unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, count: usize) -> i32 {
    (0..count)
        .map(|i| unsafe { i32::from(*left.add(i)) - i32::from(*right.add(i)) })
        .find(|&difference| difference != 0)
        .unwrap_or(0)
}

#[unsafe(no_mangle)]
#[linkage = "weak"]
unsafe extern "C" fn strlen(text: *const c_char) -> usize {
    (0..).take_while(|&i| unsafe { *text.add(i) } != 0).count()
}

/// For `Box` and `Vec`: `#[global_allocator] static HEAP: ptxrt::Heap = ptxrt::Heap;`
pub struct Heap;

unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        aligned_alloc(layout.align(), layout.size()).cast()
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        unsafe { free(block.cast()) }
    }
}

/// Text on a thread's stack. It takes no heap, so that a full heap can still be reported.
struct Text {
    bytes: [u8; Self::CAPACITY + 1],
    length: usize,
}

impl Text {
    const CAPACITY: usize = 255;

    fn new() -> Self {
        Self {
            bytes: [0; _],
            length: 0,
        }
    }

    /// Fails if the text is full.
    fn push(&mut self, byte: u8) -> fmt::Result {
        *self.bytes[..Self::CAPACITY]
            .get_mut(self.length)
            .ok_or(fmt::Error)? = byte;
        self.length += 1;
        Ok(())
    }

    /// Empties the text. The result lasts until the next `push`.
    fn take_c_string(&mut self) -> *const c_char {
        if let Some(end) = self.bytes.get_mut(self.length) {
            *end = 0;
        }
        self.length = 0;
        self.bytes.as_ptr().cast()
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().try_for_each(|byte| self.push(byte))
    }
}

/// Gathers the pieces of a `print!`, so that those of other threads do not come between them.
struct Printer(Text);

impl Printer {
    fn flush(&mut self) {
        let text = self.0.take_c_string();
        unsafe { vprintf(c"%s".as_ptr(), (&raw const text).cast()) };
    }
}

impl Write for Printer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            if byte == 0 {
                // It would end a C string.
                self.flush();
                unsafe { printf(c"%c".as_ptr(), 0) };
            } else if self.0.push(byte).is_err() {
                self.flush();
                self.0.push(byte)?;
            }
        }
        Ok(())
    }
}

#[doc(hidden)]
pub fn print_arguments(arguments: fmt::Arguments) {
    let mut printer = Printer(Text::new());
    let result = printer.write_fmt(arguments);
    printer.flush();
    assert!(result.is_ok(), "a formatting trait returned an error");
}

/// Prints to the host's stdout. Up to 255 bytes arrive in one piece.
#[macro_export]
macro_rules! print {
    ($($arguments:tt)*) => {
        $crate::print_arguments(::core::format_args!($($arguments)*))
    };
}

/// `print!`, and a new line.
#[macro_export]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($($arguments:tt)*) => {
        $crate::print!("{}\n", ::core::format_args!($($arguments)*))
    };
}

/// A panic is a failed assert, with its message for the expression.
#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let mut message = Text::new();
    // This fails where it cuts a long message.
    let _ = write!(message, "{}", info.message());
    let (file, line) = info
        .location()
        .map_or((c"?", 0), |place| (place.file_as_c_str(), place.line()));
    let expr = message.take_c_string();
    unsafe { assert_fail(expr, file.as_ptr(), line, c"panic".as_ptr()) }
}

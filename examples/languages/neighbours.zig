//! neighbours.cu in Zig. docs/guides/link-the-bitcode.md has the commands that build it.
extern fn ptxrt_thread_idx_x() u32;
extern fn ptxrt_block_idx_x() u32;
extern fn ptxrt_block_dim_x() u32;
extern fn ptxrt_syncthreads() void;
extern fn ptxrt_trap() noreturn;
extern fn ptxrt_malloc(size: usize) ?*align(16) anyopaque;
extern fn ptxrt_free(block: ?*anyopaque) void;
/// Zig has no variadic calls on this target, so the arguments go in a C struct or array.
extern fn ptxrt_vprintf(format: [*:0]const u8, arguments: *const anyopaque) c_int;

/// `lists` has a slot for each thread of the launch.
export fn neighbours(lists: [*][*]u32) callconv(.kernel) void {
    const block = ptxrt_block_idx_x();
    const thread = ptxrt_thread_idx_x();
    const first = block * ptxrt_block_dim_x();
    const own = first + thread;
    const length = thread + 1;
    const mine: [*]u32 = @ptrCast(ptxrt_malloc(length * @sizeOf(u32)) orelse ptxrt_trap());
    for (mine[0..length], own..) |*item, root| item.* = @intCast(root * root);
    lists[own] = mine;

    ptxrt_syncthreads();

    const next = length % ptxrt_block_dim_x();
    const theirs = lists[first + next];
    var sum: u32 = 0;
    for (theirs[0 .. next + 1]) |item| sum += item;
    ptxrt_free(theirs);
    const arguments = [_]u32{ block, thread, next, sum };
    _ = ptxrt_vprintf("block %u, thread %u: the list of thread %u sums to %u\n", &arguments);
}

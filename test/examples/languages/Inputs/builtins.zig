export fn builtins(x: [*]f32) callconv(.kernel) void {
    const wide: u128 = @intFromFloat(x[0] * x[0]);
    x[0] = @mod(x[0], x[1]);
    x[1] = @sin(x[1]);
    x[2] = @floatFromInt(wide / (1 << 64));
}

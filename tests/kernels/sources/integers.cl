// Integers in the shapes that the toolchains give them.

// Without optimising, clang 22 masks the 64-bit value with a 32-bit OpBitwiseAnd.
KERNEL(narrowed_and_promoted) {
  const ulong wide = IN[0] + ((ulong)IN[1] << 32);
  OUT[0] = (uchar)wide + 1;
  OUT[1] = (ushort)wide;
}

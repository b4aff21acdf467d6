// AssemblyScript. Kernels take byte addresses into memory that ../workspace.ts lays out, and allocate nothing.
export * from "./hash";
export * from "./signed-sums";
export { squaredDistance } from "./vectors";
export * from "./wavelets";

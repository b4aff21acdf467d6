// AssemblyScript. Kernels take byte addresses into memory that ../workspace.ts lays out, and allocate nothing.
export * from "./hash";
export * from "./max-plus";
export * from "./signed-sums";
export { squaredDistance } from "./vectors";
export * from "./wavelets";

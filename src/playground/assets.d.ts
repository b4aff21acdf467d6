declare module "*.csv" {
  /** Where the build has put the file. */
  const url: string;
  export default url;
}

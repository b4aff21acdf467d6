/** One word of a POSIX shell, whatever it holds. */
const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The key itself is left out, since commands get pasted into chats and screenshots. */
export function curlCommand(url: string, fileName: string, needsKey: boolean): string {
  return [
    `curl ${shellWord(url)}`,
    ...(needsKey ? ['-H "authorization: Bearer $RISKBLEND_KEY"'] : []),
    // Without the folder, curl would take a file named "-" for standard input.
    `-H 'content-type: text/csv' --data-binary ${shellWord(`@./${fileName}`)}`,
  ].join(" \\\n  ");
}

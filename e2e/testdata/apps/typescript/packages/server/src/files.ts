import * as glob from "glob";

const defaults: glob.IOptions = { nodir: true, dot: false };

export function listPages(folder: string, drafts: boolean): Promise<string[]> {
  const ignore = drafts ? [] : ["drafts/**"];
  return new Promise((resolve, reject) => {
    glob.glob("**/*.md", { ...defaults, cwd: folder, ignore }, (error, files) => (error ? reject(error) : resolve(files)));
  });
}

export function listImages(folder: string): string[] {
  return glob.sync("**/*.{png,svg}", { cwd: folder, absolute: true });
}

export function listAttachments(folder: string, pattern: string): string[] {
  if (!glob.hasMagic(pattern)) return [pattern];
  return glob.sync(pattern, { cwd: folder, nosort: true });
}

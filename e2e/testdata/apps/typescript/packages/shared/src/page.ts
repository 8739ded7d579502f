import yaml from "js-yaml";
import { v5 } from "uuid";

export interface Page {
  id: string;
  slug: string;
  title: string;
  tags: string[];
  body: string;
}

interface FrontMatter {
  title?: string;
  tags?: string[];
}

export function parsePage(slug: string, text: string): Page {
  const [, head = "", body = text] = /^---\n(.*?)\n---\n(.*)$/s.exec(text) ?? [];
  let matter: FrontMatter = {};
  try {
    matter = (yaml.safeLoad(head, { filename: slug }) ?? {}) as FrontMatter;
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    console.warn(`${slug}: ${error.message}`);
  }
  return { id: v5(slug, v5.URL), slug, title: matter.title ?? slug, tags: matter.tags ?? [], body };
}

export function formatPage({ title, tags, body }: Page): string {
  const head = yaml.dump({ title, tags }, { lineWidth: 100, sortKeys: true });
  return `---\n${head}---\n${body}`;
}

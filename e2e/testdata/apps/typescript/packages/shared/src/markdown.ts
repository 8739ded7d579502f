import { marked, Renderer, Slugger } from "marked";
import type { Page } from "./page";

class HandbookRenderer extends Renderer {
  private readonly anchors = new Slugger();

  heading(text: string, level: number): string {
    const anchor = this.anchors.slug(text);
    return `<h${level} id="${anchor}">${text}</h${level}>`;
  }

  hr(): string {
    return '<hr class="section">';
  }

  codespan(code: string): string {
    return `<code class="inline">${code}</code>`;
  }
}

marked.setOptions({
  gfm: true,
  breaks: false,
  headerIds: false,
});

export function renderPage(page: Page): string {
  const renderer = new HandbookRenderer();
  return marked.parse(page.body, { renderer });
}

export function outline(page: Page): string[] {
  const headings: string[] = [];
  for (const token of marked.lexer(page.body)) {
    if (token.type === "heading" && token.depth <= 2) {
      headings.push(token.text);
    }
  }
  return headings;
}

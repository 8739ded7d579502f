package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pkgdiff/internal/fixture"
)

// sourceFiles is the size of the projects that are checked against an upgrade.
const sourceFiles = 5_000

// projects repeat one file, in which %i is its number and %j that of the next. Each file uses the package, and breaks.
var projects = []struct {
	kind       string
	pair       [3]string
	path, text string
}{
	{"npm", [3]string{"axios", "0.27.2", "1.7.7"}, "part%i.ts", `import axios, { AxiosInstance, AxiosRequestConfig } from "axios";
import { load%j } from "./part%j";

export interface Row%i {
  id: string;
  name?: string;
  total: number;
}

export class Store%i {
  private client: AxiosInstance;
  constructor(baseURL: string, private limit = 10) {
    this.client = axios.create({ baseURL, timeout: 1000 });
    this.client.interceptors.request.use((config: AxiosRequestConfig) => config);
  }
  async list(query: string): Promise<Row%i[]> {
    const { data, status } = await this.client.get<Row%i[]>("/rows", { params: { query } });
    if (status !== 200) {
      throw new Error("cannot list " + query);
    }
    return data.filter(row => row.total > 0).slice(0, this.limit);
  }
}

export async function load%i(baseURL: string): Promise<number> {
  const rows = await new Store%i(baseURL).list("all");
  let total = await load%j(baseURL);
  for (const row of rows) {
    total += row.name ? row.total : 0;
  }
  return total;
}
`},
	{"pypi", [3]string{"httpx", "0.27.2", "0.28.0"}, "part%i.py", `from dataclasses import dataclass

import httpx

from part%j import load%j


@dataclass
class Row%i:
    id: str
    total: int
    name: str | None = None


class Store%i:
    def __init__(self, address: str, limit: int = 10) -> None:
        self.client = httpx.Client(base_url=address, timeout=1.0, proxies=None)
        self.limit = limit

    def rows(self, query: str) -> list[Row%i]:
        response = self.client.get("/rows", params={"query": query})
        if response.status_code != 200:
            raise ValueError(f"cannot list {query}")
        rows = [Row%i(**row) for row in response.json()]
        return [row for row in rows if row.total > 0][: self.limit]


def load%i(address: str) -> int:
    total = load%j(address)
    for row in Store%i(address).rows("all"):
        total += row.total if row.name else 0
    return total
`},
}

// usedBy shows what a user's own code adds to a comparison.
func (b *bench) usedBy() {
	header("pair", "`api` alone", fmt.Sprintf("with %d source files", sourceFiles/10), fmt.Sprintf("with %d", sourceFiles))
	for _, p := range projects {
		alone := []string{b.binary, "api", b.fetch(p.kind, p.pair[0], p.pair[1]), b.fetch(p.kind, p.pair[0], p.pair[2])}
		commands := [][]string{alone}
		for _, n := range []int{sourceFiles / 10, sourceFiles} {
			files, folder := fixture.Files{}, filepath.Join(b.scratch, fmt.Sprint(p.kind, n))
			for i := range n {
				numbers := strings.NewReplacer("%i", fmt.Sprint(i), "%j", fmt.Sprint((i+1)%n))
				files[numbers.Replace(p.path)] = numbers.Replace(p.text)
			}
			files.Write(folder)
			defer os.RemoveAll(folder)
			commands = append(commands, append(alone[:len(alone):len(alone)], "--used-by", folder))
		}
		r := b.inTurn(commands...)
		row(label(p.pair), r[0].String(), r[1].String(), r[2].against(r[1])+", "+r[2].memoryAgainst(r[1]))
	}
}

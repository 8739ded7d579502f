import { Command, InvalidOptionArgumentError, Option } from "commander";
import { readFile, writeFile } from "node:fs/promises";
import { yaml } from "@handbook/shared";
import { Hub } from "@server/hub";
import { Library } from "@server/library";

function port(value: string): number {
  const parsed = Number(value);
  if (!Number.isInteger(parsed)) throw new InvalidOptionArgumentError("not a number");
  return parsed;
}

const program = new Command("handbook");
program.version("1.0.0").description("Serve a folder of Markdown pages");
program.addOption(new Option("--log <level>").choices(["quiet", "debug"]).default("quiet"));

program
  .command("serve <folder>")
  .option("-p, --port <number>", "where to listen", port, 4000)
  .action(async (folder: string, options: { port: number }) => {
    const settings = yaml.safeLoad(await readFile(`${folder}/handbook.yml`, "utf8")) as { drafts?: boolean };
    const library = new Library(folder, settings.drafts ?? false);
    const hub = new Hub(options.port);
    await library.load();
    library.watch((page) => hub.announce(page));
    process.once("SIGINT", () => Promise.all([library.close(), hub.close()]));
  });

const exporter = program.command("export <folder>");
exporter.requiredOption("-o, --output <file>", "where to write");
exporter.allowExcessArguments(false);
exporter.action(async (folder: string) => {
  const { output } = exporter.opts();
  const pages = await new Library(folder, false).load();
  await writeFile(output, yaml.dump(pages, { noRefs: true }));
});

program.parseAsync(process.argv).catch((error: Error) => {
  console.error(error.message);
  program.outputHelp({ error: true });
});

package python

import (
	"slices"
	"strings"
)

// overridable gives the methods of a standard class that its subclasses usually override.
// A subclass that drops one still has it, from a base that is not in the package.
func overridable(base string) string {
	switch base {
	case "json.JSONEncoder", "json.encoder.JSONEncoder":
		return "default encode iterencode"
	case "json.JSONDecoder", "json.decoder.JSONDecoder":
		return "decode raw_decode"
	case "logging.Handler", "logging.StreamHandler", "logging.FileHandler":
		return "emit flush close format filter handle handleError createLock acquire release setLevel setFormatter"
	case "logging.Formatter":
		return "format formatTime formatException formatMessage formatStack usesTime"
	case "logging.Filter":
		return "filter"
	case "logging.LoggerAdapter":
		return "process log"
	case "threading.Thread":
		return "run start join is_alive"
	case "asyncio.Protocol", "asyncio.protocols.Protocol":
		return "connection_made connection_lost data_received eof_received pause_writing resume_writing"
	case "io.IOBase", "io.RawIOBase", "io.BufferedIOBase", "io.TextIOBase", "io.BytesIO", "io.StringIO":
		return "close fileno flush isatty readable readline readlines seek seekable tell truncate writable writelines __enter__ __iter__ __next__"
	case "unittest.TestCase":
		return "setUp tearDown setUpClass tearDownClass run debug id shortDescription"
	case "argparse.ArgumentParser":
		return "add_argument error exit format_help format_usage parse_args parse_known_args print_help print_usage"
	case "ast.NodeVisitor", "ast.NodeTransformer":
		return "visit generic_visit"
	case "html.parser.HTMLParser":
		return "feed close reset handle_starttag handle_endtag handle_startendtag handle_data handle_comment handle_charref handle_entityref handle_decl"
	}
	return ""
}

// standardMethodsOf lists the overridable methods of all of a class's standard bases.
func (x *extractor) standardMethodsOf(d *definition) (names []string) {
	for _, one := range x.lineage(d) {
		for _, base := range x.heritageOf(one).external {
			names = append(names, strings.Fields(overridable(base))...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

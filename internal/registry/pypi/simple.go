package pypi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"pkgdiff/internal/cache"
	"pkgdiff/internal/digest"
	"pkgdiff/internal/jsontree"
	"pkgdiff/internal/registry"
)

const noReason = "no reason given"

// listed is a file on a project's page.
type listed struct {
	registry.File
	yanked string
}

func parseProject(document *cache.Document) ([]listed, error) {
	base, err := url.Parse(document.URL)
	if err != nil {
		return nil, err
	}
	if strings.Contains(document.ContentType, "json") {
		return parseJSON(base, document.Body)
	}
	files, err := parseHTML(base, document.Body)
	if err == nil && isCutShort(document) {
		err = errors.New("the page ends early, so releases may be missing from it; try again later")
	}
	return files, err
}

// isCutShort looks for the end of a page, as far as the way in which it was sent leaves that in doubt.
func isCutShort(document *cache.Document) bool {
	body := document.Body
	has := func(part []byte, tags ...string) bool {
		part = bytes.ToLower(part)
		return slices.ContainsFunc(tags, func(tag string) bool { return bytes.Contains(part, []byte(tag)) })
	}
	const edge = 4 << 10
	opens, closes := has(body[:min(len(body), edge)], "<html", "<body"), has(body[max(len(body)-edge, 0):], "</html", "</body")
	endsInTag := bytes.LastIndexByte(body, '<') > bytes.LastIndexByte(body, '>')
	return !closes && (endsInTag || document.Framing == cache.Unframed || document.Framing == cache.Streamed && opens)
}

// link resolves an address, and takes the digest from its fragment.
func link(base *url.URL, href string) (file listed, valid bool) {
	address, err := base.Parse(strings.TrimSpace(href))
	if err != nil {
		return file, false
	}
	file.Name, file.Digest = path.Base(address.Path), digest.Strongest(strings.Replace(address.Fragment, "=", ":", 1))
	address.Fragment = ""
	file.URL = address.String()
	return file, true
}

func parseJSON(base *url.URL, body []byte) ([]listed, error) {
	root, err := jsontree.Parse(string(body))
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if major, _, _ := strings.Cut(root.Get("meta", "api-version").Text(), "."); major != "" && major != "1" {
		return nil, fmt.Errorf("it speaks version %s of the Simple API, and pkgdiff reads version 1", major)
	}
	if !root.Get("files").Is(jsontree.Array) {
		return nil, errors.New("it is not a Simple API page; the index's address usually ends in /simple")
	}
	var files []listed
	for _, entry := range root.Get("files").Items() {
		file, valid := link(base, entry.Get("url").Text())
		if !valid {
			continue
		}
		digests := []string{string(file.Digest)}
		for _, hash := range entry.Get("hashes").Items() {
			digests = append(digests, hash.Key+":"+hash.Text())
		}
		file.Name, file.Digest = cmp.Or(entry.Get("filename").Text(), file.Name), digest.Strongest(digests...)
		file.Size, _ = strconv.ParseInt(entry.Get("size").Display(), 10, 64)
		file.Provenance = entry.Get("provenance").Text() != ""
		file.Uploaded, _ = time.Parse(time.RFC3339, entry.Get("upload-time").Text())
		if file.yanked = entry.Get("yanked").Text(); entry.Get("yanked").True() {
			file.yanked = noReason
		}
		files = append(files, file)
	}
	return files, nil
}

func parseHTML(base *url.URL, body []byte) ([]listed, error) {
	var files []listed
	interactive, hasOtherFiles := false, false
	for tokens := html.NewTokenizer(bytes.NewReader(body)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range token.Attr {
			attributes[attribute.Key] = attribute.Val
		}
		file, valid := link(base, attributes["href"])
		switch {
		case token.Data == "base" && valid:
			base, _ = url.Parse(file.URL)
		case token.Data == "a" && valid && kindOf(file.Name) != "":
			if reason, yanked := attributes["data-yanked"]; yanked {
				file.yanked = cmp.Or(reason, noReason)
			}
			file.Provenance = attributes["data-provenance"] != ""
			file.Uploaded, _ = time.Parse(time.RFC3339, attributes["data-upload-time"])
			files = append(files, file)
		case token.Data == "a" && valid:
			hasOtherFiles = hasOtherFiles || slices.Contains([]string{".egg", ".exe", ".msi", ".rpm"}, path.Ext(file.Name))
		case token.Data == "form" || token.Data == "input" || token.Data == "script" || attributes["http-equiv"] == "refresh":
			interactive = true
		}
	}
	lower := bytes.ToLower(body[:min(len(body), 64<<10)])
	for _, phrase := range []string{"sign in", "sign-in", "log in", "login"} {
		interactive = interactive || bytes.Contains(lower, []byte(phrase)) && !bytes.Contains(lower, []byte("links for"))
	}
	if len(files) == 0 && interactive {
		return nil, registry.ErrWebPage
	}
	if len(files) == 0 && !hasOtherFiles && !isProjectPage(lower) {
		return nil, errors.New("it is not a package's page, and may be an outage's; try again later, or check the index's address")
	}
	return files, nil
}

// isProjectPage reports whether a page with no files says that it is the list of them.
func isProjectPage(lower []byte) bool {
	return bytes.Contains(lower, []byte("links for")) || bytes.Contains(lower, []byte("pypi:repository-version"))
}

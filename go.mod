module pkgdiff

go 1.26.0

require (
	github.com/bmatcuk/doublestar/v4 v4.10.7
	github.com/klauspost/compress v1.21.0
	golang.org/x/text v0.45.0
)

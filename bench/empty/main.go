// Command empty does nothing. It is what starting any Go program costs.
package main

func main() {}

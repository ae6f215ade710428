// Command pack makes what is shipped out of programs that are already built.
// The same programs always give the same bytes.
//
//	pack image OUTPUT.tar NAME:TAG ARCH PROGRAM...
//	pack archives OUTPUT-FOLDER FOLDER...
package main

import (
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("pack: ")
	switch args := os.Args[1:]; {
	case len(args) > 4 && args[0] == "image":
		writeImage(args[1], args[2], args[3], args[4:]...)
	case len(args) > 2 && args[0] == "archives":
		writeArchives(args[1], args[2:])
	default:
		log.Fatal("expected `image OUTPUT.tar NAME:TAG ARCH PROGRAM...` or `archives OUTPUT-FOLDER FOLDER...`")
	}
}

// check ends the program if there is an error.
func check(err error, doing string) {
	if err != nil {
		log.Fatalf("%s: %v", doing, err)
	}
}

package fetch

import (
	"context"
	"debug/elf"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// relocate makes the programs that are unpacked in root use the loader and the libraries there, once root has moved to
// destination. A wrapper script would not do: the engine starts itself again, and an export is a copy of its template.
func relocate(ctx context.Context, root, destination string, programs []string) error {
	loaders, err := matching(root, "usr/lib/*-linux-*/ld*.so.*")
	if err != nil || len(loaders) == 0 {
		return errors.Join(errors.New("the packages hold no loader"), err)
	}
	loader := loaders[0]
	libraryDir := filepath.Dir(loader)
	patchelf := func(args ...string) error {
		_, err := output(ctx, loader, append([]string{"--library-path", libraryDir, programIn(root, "patchelf")}, args...)...)
		return err
	}
	moved := func(path string) string { return destination + strings.TrimPrefix(path, root) }

	// A library with a run path of its own, as libpulse and LLVM have, ignores the program's and would load the system's libraries.
	searchPath := []string{moved(libraryDir)}
	libraries, err := matching(libraryDir, "*.so*")
	if err != nil {
		return err
	}
	for _, library := range libraries {
		own := runPath(library)
		if len(own) == 0 {
			continue
		}
		for _, dir := range slices.DeleteFunc(own, func(dir string) bool { return !filepath.IsAbs(dir) }) {
			searchPath = append(searchPath, filepath.Join(destination, dir))
		}
		if err := patchelf("--remove-rpath", library); err != nil {
			return err
		}
	}

	for _, name := range programs {
		program := programIn(root, name)
		if !exists(program) {
			continue
		}
		// Unlike a run path, an rpath also holds for what the libraries load.
		err := patchelf("--set-interpreter", moved(loader), "--force-rpath", "--set-rpath", strings.Join(searchPath, ":"), program)
		if err != nil {
			return err
		}
	}
	return nil
}

// runPath gives the folders in which a library looks for others. A link has none: it might lead out of the cache.
func runPath(library string) []string {
	if info, err := os.Lstat(library); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := elf.Open(library)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	lists, _ := file.DynString(elf.DT_RUNPATH)
	return filepath.SplitList(strings.Join(lists, ":"))
}

// matching is filepath.Glob for a folder whose own name may hold brackets.
func matching(dir, pattern string) ([]string, error) {
	paths, err := fs.Glob(os.DirFS(dir), pattern)
	for i, path := range paths {
		paths[i] = filepath.Join(dir, path)
	}
	return paths, err
}

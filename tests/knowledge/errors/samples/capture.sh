#!/usr/bin/env bash
# Breaks a small build with each real tool, and saves what it prints in captured/.
#   capture.sh [NAME...]      PYTHON needs pytest, setuptools and pip; TVM_PYTHON needs apache-tvm.
out=$(cd "$(dirname "$0")" && pwd)/captured
wanted=" $* "
PYTHON=${PYTHON:-python3}
TVM_PYTHON=${TVM_PYTHON:-python3}
export PYTHON TVM_PYTHON LC_ALL=C.UTF-8

# Runs the script on standard input in an empty folder, and gives the paths neutral names.
capture() {
    [[ $wanted == "  " || $wanted == *" $1 "* ]] || return 0
    local folder
    folder=$(mktemp -d)
    cat >"$folder/.script"
    (cd "$folder" && bash .script 2>&1 </dev/null) | sed -E "
        s#$folder#/home/user/demo#g
        s#/[^ \"']*/(lib/python3[.0-9]*|bin/python[.0-9]*)#/home/user/venv/\1#g
        s#$HOME/#/home/user/#g
        s#/tmp/#/var/tmp/#g" >"$out/$1.txt"
    rm -rf "$folder"
}

capture gcc-missing-header <<'END'
echo '#include <frobnicate.h>' >codec.h; echo '#include "codec.h"' >main.c
printf 'all:\n\tgcc -c main.c\n' >Makefile; make
END
capture clang-missing-header <<'END'
echo '#include <frobnicate.h>' >main.c; clang -c main.c
END
capture gcc-template <<'END'
printf '#include <algorithm>\n#include <vector>\nstruct Point {};\nint main() { std::vector<Point> v; return std::min_element(v.begin(), v.end()) == v.end(); }\n' >main.cpp
g++ -c main.cpp 2>&1 | head -30
END
capture gcc-undeclared <<'END'
printf 'int main() {\n  int unused;\n  return total_size;\n}\n' >main.cpp; g++ -Wall -c main.cpp
END
capture clang-undeclared-wrapped <<'END'
mkdir -p source/engine/graphics/backends; cd source/engine/graphics/backends
printf 'int main() {\n  return total_size;\n}\n' >main.cpp; cd - >/dev/null
clang++ -fmessage-length=80 -c source/engine/graphics/backends/main.cpp
END
capture gcc-werror <<'END'
printf 'int main(void) {\n  int spare;\n  return 0;\n}\n' >main.c; gcc -Wall -Werror -c main.c
END
capture gcc-bad-option <<'END'
touch main.c; gcc -fno-such-thing -c main.c
END
link='namespace geo { struct Shape { double area(int) const; }; } int main() { return geo::Shape().area(1); }'
export link
capture ld-undefined <<'END'
echo "$link" >main.cpp; g++ main.cpp
END
capture ld-undefined-mangled <<'END'
echo "$link" >main.cpp; g++ main.cpp -Wl,--no-demangle
END
capture lld-undefined <<'END'
echo "$link" >main.cpp; clang++ -fuse-ld=lld main.cpp
END
capture ld-vtable <<'END'
echo 'struct Shape { virtual void draw(); }; int main() { Shape shape; }' >main.cpp; g++ main.cpp
END
capture ld-missing-library <<'END'
echo 'int main() {}' >main.c; gcc main.c -lfrobnicate
END
capture lld-missing-library <<'END'
echo 'int main() {}' >main.c; clang -fuse-ld=lld main.c -lfrobnicate
END
capture ld-duplicate <<'END'
echo 'int counter = 1; int main() {}' >a.c; echo 'int counter = 2;' >b.c; gcc a.c b.c
END
capture loader-missing-library <<'END'
echo 'int f() { return 0; }' >f.c; echo 'int f(); int main() { return f(); }' >main.c
gcc -shared -fPIC f.c -Wl,-soname,libfrob.so.3 -o libfrob.so && gcc main.c -L. -lfrob -o demo && ./demo
END
capture cmake-missing-package <<'END'
printf 'cmake_minimum_required(VERSION 3.16)\nproject(demo C)\ninclude(CheckIncludeFile)\ncheck_include_file(nothing.h HAVE_NOTHING)\nfind_package(Frobnicate REQUIRED)\n' >CMakeLists.txt
cmake -B build
END
capture cmake-missing-source <<'END'
printf 'cmake_minimum_required(VERSION 3.16)\nproject(demo NONE)\nadd_subdirectory(vendor/frob)\nset_property(TARGET frob PROPERTY FOLDER vendor)\n' >CMakeLists.txt
cmake -B build
END
capture ninja-compile <<'END'
printf 'cmake_minimum_required(VERSION 3.16)\nproject(demo C)\nadd_executable(demo main.c)\n' >CMakeLists.txt
echo 'widget_t w;' >main.c; cmake -G Ninja -B build >/dev/null; ninja -C build
END
capture make-no-rule <<'END'
printf 'demo: /opt/frob/lib/libfrob.a\n\ttrue\n' >Makefile; make
END
capture make-no-command <<'END'
printf 'all:\n\tfrobc -o out in.frob\n' >Makefile; make
END
capture make-wrapper-alone <<'END'
printf 'all:\n\t@exit 2\n' >Makefile; make
END
capture autoconf-missing-library <<'END'
printf 'AC_INIT([demo],[1])\nAC_PROG_CC\nAC_CHECK_HEADERS([nothing.h])\nAC_CHECK_LIB([frob],[frob_init],[],[AC_MSG_ERROR([libfrob is required to build demo])])\nAC_OUTPUT\n' >configure.ac
autoconf && ./configure
END
capture meson-missing-dependency <<'END'
printf "project('demo', 'c')\ndependency('extra', required: false)\ndependency('frobnicate')\n" >meson.build; meson setup build
END
capture nvcc-undefined <<'END'
echo '__global__ void scale(float *x) { x[0] *= total_size; }' >scale.cu; nvcc -c scale.cu
END
capture nvcc-architecture <<'END'
touch scale.cu; nvcc -arch=compute_20 -c scale.cu
END
capture cargo-moved-value <<'END'
cargo init -q --vcs none --name demo
echo 'fn main() { let spare = 1; let names = vec![1]; drop(names); println!("{:?}", names); }' >src/main.rs; cargo build --offline
END
capture rust-panic <<'END'
echo 'fn main() { let v: Vec<u8> = Vec::new(); let i = v.len() + 3; println!("{}", v[i]); }' >main.rs; rustc main.rs && RUST_BACKTRACE=0 ./main
END
capture go-undefined <<'END'
printf 'module example.org/demo\ngo 1.19\n' >go.mod; printf 'package main\nfunc main() { totalSize() }\n' >main.go; go build
END
capture go-test <<'END'
printf 'module example.org/demo\ngo 1.19\n' >go.mod
printf 'package demo\nimport "testing"\nfunc TestSum(t *testing.T) { t.Errorf("sum of an empty list is not zero") }\n' >sum_test.go; go test -vet=off
END
capture javac-symbol <<'END'
echo 'class Main { void run() { Widget w; } }' >Main.java; javac Main.java
END
capture java-caused-by <<'END'
echo 'public class Main { public static void main(String[] a) { try { Class.forName("org.example.Driver"); } catch (Exception e) { throw new RuntimeException("start-up went wrong", e); } } }' >Main.java
javac Main.java && java Main
END
capture tsc-type <<'END'
echo 'const size: number = "large";' >main.ts; tsc --noEmit --lib es5 main.ts
END
capture npm-missing-module <<'END'
echo '{"name":"demo","version":"1.0.0","scripts":{"build":"node build.js"}}' >package.json
echo 'require("frobnicate")' >build.js; npm run build --no-update-notifier
END
capture python-chained <<'END'
printf 'def load():\n    try:\n        import frobnicate\n    except ImportError as error:\n        raise RuntimeError("the plug-in could not start") from error\nload()\n' >main.py; $PYTHON main.py
END
capture python-subprocess <<'END'
echo '#include <frobnicate.h>' >main.c; echo 'import subprocess; subprocess.run(["gcc", "-c", "main.c"], check=True)' >build.py; $PYTHON build.py
END
capture python-group <<'END'
printf 'def run():\n    try:\n        int("many")\n    except ValueError as error:\n        return error\nraise ExceptionGroup("tasks went wrong", [run()])\n' >main.py; $PYTHON main.py
END
capture pytest-assert <<'END'
printf 'def test_total():\n    total = sum([1, 2])\n    assert total == 4, "the total is off"\n' >test_total.py; $PYTHON -m pytest -q -p no:cacheprovider
END
capture pip-build <<'END'
echo '#include <frobnicate.h>' >ext.c
echo 'from setuptools import *; setup(name="demo", version="1", ext_modules=[Extension("ext", ["ext.c"])])' >setup.py
$PYTHON -m pip wheel --isolated --no-index --no-build-isolation --disable-pip-version-check .
END
capture c-assert <<'END'
printf '#include <assert.h>\nint main() { int slots_left = 0; assert(slots_left > 0); }\n' >main.c; gcc main.c -o demo && ./demo
END
capture cpp-uncaught <<'END'
printf '#include <stdexcept>\nint main() { throw std::runtime_error("the device was lost"); }\n' >main.cpp; g++ main.cpp -o demo && ./demo
END
capture sanitizer <<'END'
printf '#include <stdlib.h>\nint read_slot(int *p) { return p[4]; }\nint main() { return read_slot(malloc(4)); }\n' >main.c
gcc -g -fsanitize=address main.c -o demo && ./demo 2>&1 | head -12
END
capture perl-module <<'END'
perl -e 'use Frob::Nicate;'
END
capture tvm-check <<'END'
printf 'import tvm\nfrom tvm import te\na = te.placeholder((4, 4), name="a")\nte.compute((4,), lambda i: a[i])\n' >main.py; $TVM_PYTHON main.py
END
capture tvm-broadcast <<'END'
cat >main.py <<'PY'
from tvm import relax
x = relax.Var("x", relax.TensorType((2, 3), "float32"))
y = relax.Var("y", relax.TensorType((2, 5), "float32"))
builder = relax.BlockBuilder()
with builder.function("main", [x, y]):
    builder.emit_func_output(builder.emit(relax.op.add(x, y)))
PY
$TVM_PYTHON main.py
END
capture tvm-codegen <<'END'
printf 'import tvm\ntvm.get_global_func("target.build.frob")\n' >main.py; $TVM_PYTHON main.py
END
capture tvm-copy <<'END'
printf 'import tvm\ntvm.runtime.empty((2, 3), "float32").copyto(tvm.runtime.empty((4, 3), "float32"))\n' >main.py; $TVM_PYTHON main.py
END
script='from tvm.script import relax as R

@R.function
def main(x: R.Tensor((4,), "float32")):
    return R.add(x, scale)'
export script
capture tvm-script <<'END'
echo "$script" >main.py; TVM_BACKTRACE=1 $TVM_PYTHON main.py
END
capture tvm-script-silent <<'END'
echo "$script" >main.py; $TVM_PYTHON main.py
END

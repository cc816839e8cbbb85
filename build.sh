#!/bin/sh
# Builds build/broker.jar with the JDK alone. The same sources and JDK give the same bytes.
set -eu
cd "$(dirname "$0")"
export LC_ALL=C
bin=${JAVA_HOME:+$JAVA_HOME/bin/}

# Inline string concatenation saves every start the time that it takes to set up the dynamic kind.
compile() {
    "${bin}javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --release 17 -encoding UTF-8 -XDstringConcat=inline \
        ${JAVAC_FLAGS:-} "$@"
}

rm -rf build/generator build/generated build/classes
compile -d build/generator $(find src/generator/java -name '*.java' | sort)
"${bin}java" -cp build/generator spool.generator.Generator src/main/schema build/generated
compile -d build/classes $(find src/main/java build/generated -name '*.java' | sort)
cp -R src/main/resources/. build/classes

# Stored rather than deflated, so that classes load sooner; sorted and dated, so that builds agree.
cd build/classes
printf 'Manifest-Version: 1.0\nMain-Class: spool.Main\nCreated-By: build.sh\n' > ../manifest
"${bin}jar" --create --file ../broker.jar.new --no-compress --date 2000-01-01T00:00:00Z --manifest ../manifest \
    $(find spool -type f | sort)
mv ../broker.jar.new ../broker.jar

package pawl

import org.gradle.jvm.toolchain.JavaLanguageVersion

/** The JDKs that the build uses. scripts/tools.sh names the same versions. */
final class Jdks {
    /** Runs javac and the formatter. NullAway needs a recent javac to read type annotations from class files. */
    static final JavaLanguageVersion COMPILER = JavaLanguageVersion.of(25)

    static final List<JavaLanguageVersion> TESTED = [11, 17, 21, 25].collect { JavaLanguageVersion.of(it) }

    /** Lets Error Prone and the formatter use javac's internals. */
    static final List<String> OPEN_JAVAC = ['api', 'code', 'comp', 'file', 'main', 'model', 'parser', 'processing', 'tree', 'util']
            .collect { '--add-opens=jdk.compiler/com.sun.tools.javac.' + it + '=ALL-UNNAMED' }

    private Jdks() {}
}

package pawl

import org.gradle.api.Project

/** Names the directories of native libraries in the jar, as dev.pawl.internal.jni.Platform does when it reads them. */
final class Platforms {
    /** The release workflow has a runner for each. */
    static final List<String> RELEASED = ['linux-x86_64', 'linux-aarch64', 'macos-aarch64']

    static final List<String> LIBRARY_NAMES = ['libpawl_jni.so', 'libpawl_jni.dylib']

    static String current() {
        def os = System.getProperty('os.name').toLowerCase(Locale.ROOT).replace('mac os x', 'macos').replace(' ', '_')
        def arch = System.getProperty('os.arch').replace('amd64', 'x86_64').replace('arm64', 'aarch64')
        def jdk = new File(System.getProperty('java.home'), 'release')
        return os + (jdk.isFile() && jdk.text.contains('LIBC="musl"') ? '-musl-' : '-') + arch
    }

    /** Returns the directory that the property nativeLibraries names, or null if Cargo is to build the library. */
    static File prebuiltDirectory(Project project) {
        def path = project.providers.gradleProperty('nativeLibraries').orNull
        return path ? project.layout.settingsDirectory.dir(path).asFile : null
    }

    /** Returns the platforms that have a library in the directory. */
    static List<String> within(File directory) {
        def platforms = directory?.listFiles()?.toList() ?: []
        return platforms.findAll { platform -> LIBRARY_NAMES.any { new File(platform, it).length() > 0 } }*.name
    }

    private Platforms() {}
}

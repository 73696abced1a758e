pluginManagement {
    includeBuild("gradle/build-logic")
}

dependencyResolutionManagement {
    repositories {
        mavenCentral()
    }
}

rootProject.name = "pawl"

// Every directory with a build script, directly under one of these, is a project of the same name.
// A build that includes this one sees only the libraries.
for (parent in if (gradle.parent == null) listOf("java", "tests", "examples") else listOf("java")) {
    val modules = file(parent).listFiles().orEmpty().filter { it.resolve("build.gradle.kts").isFile }
    for (module in modules.sorted()) {
        include(module.name)
        project(":${module.name}").projectDir = module
    }
}

plugins {
    base
    `jvm-ecosystem`
}

val libraries = configurations.dependencyScope("libraries")
val distribution = configurations.resolvable("distribution") {
    extendsFrom(libraries.get())
    attributes.attribute(Usage.USAGE_ATTRIBUTE, objects.named(Usage.JAVA_RUNTIME))
}

dependencies {
    subprojects.filter { it.projectDir.parentFile == file("java") }.forEach { libraries(project(it.path)) }
    // No build tool stands between these jars and a job, so they come with a current Jackson and not the oldest.
    libraries(platform(libs.jackson.bom))
}

tasks.register<Sync>("dist") {
    group = "distribution"
    description = "Collects the jars under java/ and their runtime dependencies."
    from(distribution)
    into(layout.buildDirectory.dir("dist/lib"))
}

plugins {
    id("pawl.java")
}

description = "Publishes Pawl, and builds and crashes a user's application (src/main) with Gradle and with Maven"

dependencies {
    implementation(project(":pawl-core"))
    testImplementation(project(":pawl-junit"))
}

tasks.withType<JavaCompile>().configureEach {
    options.release = 17
}

tasks.test {
    // The oldest JDK that runs Gradle. The builds that the tests start run on it too.
    javaLauncher = javaToolchains.launcherFor { languageVersion = JavaLanguageVersion.of(17) }
    // This one is the application's own, and runs in the Maven project.
    exclude("shop/**")
    jvmArgs("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
    environment("GRADLE_USER_HOME", gradle.gradleUserHomeDir.path)

    val newestJdk = javaToolchains.launcherFor { languageVersion = JavaLanguageVersion.of(25) }
    mapOf(
        "checkout" to layout.settingsDirectory.asFile,
        "version" to version,
        "gradle" to gradle.gradleHomeDir?.resolve("bin/gradle"),
        "newestJava" to newestJdk.get().executablePath,
        "jackson.floor" to libs.versions.jackson.floor.get(),
        "jackson.oldest" to libs.versions.jackson.oldest.get(),
        "jackson.newest" to libs.versions.jackson.newest.get(),
    ).forEach { (name, value) -> systemProperty("pawl.test.$name", value.toString()) }
}

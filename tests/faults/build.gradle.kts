plugins {
    id("pawl.java")
}

description = "Tests of what Java sees when the disk fails, the runtime closes or the native bridge is misused"

dependencies {
    testImplementation(project(":pawl-core"))
    testRuntimeOnly(libs.slf4j.simple)
}

val shim = layout.buildDirectory.file("shim.so").get().asFile

val compileShim = tasks.register<Exec>("compileShim") {
    description = "Builds the library that injects disk faults."
    val source = layout.settingsDirectory.file("native/core/tests/journal/shim.c").asFile
    inputs.file(source)
    outputs.file(shim)
    commandLine("cc", "-shared", "-fPIC", "-Wall", "-Werror", source.path, "-o", shim.path)
}

tasks.test {
    dependsOn(compileShim)
    environment("LD_PRELOAD", shim.path)
    environment("PAWL_DISK", layout.buildDirectory.dir("disk").get().asFile.canonicalPath)
    jvmArgs("-XX:TieredStopAtLevel=1")
}

tasks.register<JavaExec>("writeStoredJournal") {
    description = "Writes a journal with every kind of record to build/stored-journal."
    classpath = sourceSets.test.get().runtimeClasspath
    mainClass = "dev.pawl.faults.StoredJournalWriter"
    val directory = layout.buildDirectory.dir("stored-journal").get().asFile
    args(directory.path)
    doFirst { directory.deleteRecursively() }
}

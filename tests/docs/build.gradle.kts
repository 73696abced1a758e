plugins {
    id("pawl.java")
}

description = "Tests that the manual is true: its code compiles, its links lead somewhere, and it lists every option"

dependencies {
    testImplementation(project(":pawl-flink"))
    testImplementation(project(":pawl-junit"))
    testImplementation(libs.flink2.streaming)
    testRuntimeOnly(libs.slf4j.simple)
}

tasks.withType<JavaCompile>().configureEach { options.release = 17 }

tasks.test { systemProperty("pawl.test.checkout", layout.settingsDirectory.asFile.path) }

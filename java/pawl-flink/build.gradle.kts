plugins {
    id("pawl.jdk-matrix")
}

description = "Durable actions in Flink jobs"

dependencies {
    api(project(":pawl-core"))
    implementation(libs.slf4j.api)
    // Compiled against the oldest supported Flink, so that one jar serves them all.
    compileOnly(libs.flink1.streaming)
}

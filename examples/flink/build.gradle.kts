plugins {
    id("pawl.java")
    application
}

description = "Refunds in a Flink job that fails over, and a port from Async I/O"

dependencies {
    implementation(project(":pawl-flink"))
    implementation(libs.flink2.streaming)
    runtimeOnly(libs.flink2.clients)
    runtimeOnly(libs.slf4j.simple)
}

// Pawl itself needs only Java 11, but records keep an example short.
tasks.withType<JavaCompile>().configureEach {
    options.release = 17
}

val jvmOptions = listOf("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error")

application {
    mainClass = "dev.pawl.examples.flink.FlinkExample"
    applicationDefaultJvmArgs = jvmOptions
}

tasks.test { jvmArgs(jvmOptions) }

plugins {
    id("pawl.java")
    application
}

description = "A tool-calling agent in a Flink job that is killed and started again"

dependencies {
    implementation(project(":pawl-flink"))
    implementation(libs.flink2.streaming)
    implementation(libs.openai)
    implementation(platform(libs.jackson.bom))
    implementation(libs.jackson.databind)
    // Only for the staging: their helpers start JVMs and a local Flink.
    implementation(project(":demo"))
    implementation(project(":flink"))

    testImplementation(project(":pawl-junit"))
}

// Pawl itself needs only Java 11, but records keep an example short.
tasks.withType<JavaCompile>().configureEach { options.release = 17 }

application { mainClass = "dev.pawl.agent.stage.AgentExample" }

tasks.test { jvmArgs("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC") }

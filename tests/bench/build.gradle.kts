plugins {
    id("pawl.java")
    application
}

description = "Measures durable calls through the public API"

dependencies {
    implementation(project(":pawl-core"))
    runtimeOnly(libs.slf4j.simple)
}

application {
    mainClass = "dev.pawl.bench.Bench"
    applicationDefaultJvmArgs = listOf("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
}

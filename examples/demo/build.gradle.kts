plugins {
    id("pawl.java")
    application
}

description = "Orders that are charged once although their worker is killed"

dependencies {
    implementation(project(":pawl-core"))
    implementation(platform(libs.jackson.bom))
    implementation(libs.jackson.databind)
    runtimeOnly(libs.slf4j.simple)
}

// Pawl itself needs only Java 11, but records keep an example short.
tasks.withType<JavaCompile>().configureEach {
    options.release = 17
}

application {
    mainClass = "dev.pawl.demo.stage.Demo"
}

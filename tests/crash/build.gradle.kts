plugins {
    id("pawl.jdk-matrix")
}

description = "Tests that fork JVMs and kill them"

dependencies {
    implementation(project(":pawl-core"))
    testRuntimeOnly(libs.slf4j.simple)
}

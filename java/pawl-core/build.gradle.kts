plugins {
    id("pawl.jdk-matrix")
    id("pawl.native-library")
}

description = "Pawl's API and embedded runtime"

dependencies {
    api(libs.jspecify)
    implementation(platform(libs.jackson.bom))
    implementation(libs.bundles.jackson)
    implementation(libs.slf4j.api)

    testImplementation(libs.jqwik)
    testImplementation(libs.logback)
}

// The suite is over before the optimizing compiler pays for the cores that it takes.
tasks.withType<Test>().configureEach { jvmArgs("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC") }

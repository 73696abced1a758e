plugins {
    id("pawl.java")
    application
}

description = "A trip whose bookings are released if it fails or is cancelled"

dependencies {
    implementation(project(":pawl-core"))
    // Only for its helpers that start JVMs and clean up.
    implementation(project(":demo"))

    testImplementation(project(":pawl-junit"))
}

// Pawl itself needs only Java 11, but records keep an example short.
tasks.withType<JavaCompile>().configureEach {
    options.release = 17
}

application {
    mainClass = "dev.pawl.saga.SagaExample"
}

plugins {
    id("pawl.java")
    application
}

description = "A batch of paid calls that halts for approval, and goes on in another JVM"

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
    mainClass = "dev.pawl.approval.ApprovalExample"
}

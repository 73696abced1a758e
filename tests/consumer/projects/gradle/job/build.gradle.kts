plugins {
    application
}

dependencies {
    implementation("dev.pawl:pawl-flink:@pawl@")
    compileOnly("org.apache.flink:flink-streaming-java:1.20.5")
}

application {
    mainClass = "job.Job"
}

//! Keeps the bridge independent of the calling thread's context class loader.
//!
//! The `jni` crate finds even the JDK's classes through that loader, each on its first use. Flink's loader throws once
//! its job has ended. To tell what was thrown, the crate looks up more classes, and so on until the stack overflows.

use jni::{
    Env,
    errors::Result,
    exceptions::{
        JClassCircularityError, JClassFormatError, JClassNotFoundException, JExceptionInInitializerError,
        JLinkageError, JNoClassDefFoundError, JOutOfMemoryError, JSecurityException,
    },
    objects::{JByteArray, JClass, JClassLoader, JString, JThread, JThrowable},
    refs::{LoaderContext, Reference},
};

/// Has the crate cache the classes that the bridge uses, and those with which it handles a failed lookup.
pub fn cache(env: &Env) -> Result<()> {
    let lookups: [fn(&Env) -> Result<()>; _] = [
        look_up::<JClass>,
        look_up::<JClassLoader>,
        look_up::<JThread>,
        look_up::<JString>,
        look_up::<JByteArray>,
        look_up::<JThrowable>,
        look_up::<JClassCircularityError>,
        look_up::<JClassFormatError>,
        look_up::<JClassNotFoundException>,
        look_up::<JExceptionInInitializerError>,
        look_up::<JLinkageError>,
        look_up::<JNoClassDefFoundError>,
        look_up::<JOutOfMemoryError>,
        look_up::<JSecurityException>,
    ];
    lookups.iter().try_for_each(|lookup| lookup(env))
}

fn look_up<T: Reference>(env: &Env) -> Result<()> {
    T::lookup_class(env, &LoaderContext::None).map(drop)
}

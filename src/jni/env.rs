//! The calling thread's JNI environment: objects, methods and exceptions.

use crate::ffi::guard::{ErrorOut, without_panic};
use crate::ffi::status::*;
use jni_sys::{JNIEnv, jint, jmethodID, jobject, jvalue};
use std::borrow::Cow;
use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;

/// A Java exception is pending, so the native method must return.
pub struct Thrown;

pub type Java<T> = Result<T, Thrown>;

/// Calls a function of the JNI table.
macro_rules! jni {
    ($env:expr, $function:ident $(, $argument:expr)*) => {
        ((**$env.jni).v1_6.$function)($env.jni $(, $argument)*)
    };
}
pub(super) use jni;

#[derive(Clone, Copy)]
pub struct Env {
    /// It comes from the JVM, for this thread.
    pub jni: *mut JNIEnv,
    /// The `schedmetrics.Owner` of the call's first handle, or null. Being an argument keeps it reachable, and so
    /// that handle unfreed, until the call returns.
    pub owner: Object,
}

/// Null, or a live reference from the JVM.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Object(pub jobject);

impl Object {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn value(self) -> jvalue {
        jvalue { l: self.0 }
    }
}

/// A method of one object.
#[derive(Clone, Copy)]
pub struct Method {
    pub receiver: Object,
    pub id: jmethodID,
}

/// The context of a callback that runs only during the call.
pub fn context<T>(value: &T) -> *mut c_void {
    std::ptr::from_ref(value).cast_mut().cast()
}

/// # Safety
/// A call of the C ABI was given the buffer, and returned another status than `SCHEDM_OK`.
pub unsafe fn message(error: &MaybeUninit<schedm_error_t>) -> Cow<'_, str> {
    // SAFETY: such a call writes a message that ends in a NUL.
    unsafe { CStr::from_ptr(error.as_ptr().cast()) }.to_string_lossy()
}

impl Env {
    pub fn check(self) -> Java<()> {
        // SAFETY: it may be called at any time.
        if unsafe { jni!(self, ExceptionCheck) } { Err(Thrown) } else { Ok(()) }
    }

    /// The result of a JNI function that gives null if it throws.
    pub fn made(self, object: jobject) -> Java<Object> {
        self.check().map(|()| Object(object))
    }

    pub fn class(self, name: &CStr) -> Java<Object> {
        // SAFETY: the name ends in a NUL.
        self.made(unsafe { jni!(self, FindClass, name.as_ptr()) })
    }

    pub fn method(self, receiver: Object, name: &CStr, signature: &CStr) -> Java<Method> {
        self.required(receiver, "the callback")?;
        // SAFETY: the receiver is not null, and the texts end in a NUL.
        let id = unsafe {
            jni!(self, GetMethodID, jni!(self, GetObjectClass, receiver.0), name.as_ptr(), signature.as_ptr())
        };
        self.check().map(|()| Method { receiver, id })
    }

    /// # Safety
    /// The method returns nothing, and the arguments fit its signature.
    pub unsafe fn invoke(self, method: Method, arguments: &[jvalue]) -> Java<()> {
        // SAFETY: this function's condition.
        unsafe { jni!(self, CallVoidMethodA, method.receiver.0, method.id, arguments.as_ptr()) };
        self.check()
    }

    /// Frees the references that `body` makes, which a callback would otherwise pile up.
    pub fn framed<T>(self, body: impl FnOnce() -> Java<T>) -> Java<T> {
        const REFERENCES: jint = 16;
        self.check()?;
        // SAFETY: no exception is pending.
        if unsafe { jni!(self, PushLocalFrame, REFERENCES) } != 0 {
            return Err(Thrown);
        }
        let result = body();
        // SAFETY: it pairs with the push, and may be called with an exception pending.
        unsafe { jni!(self, PopLocalFrame, std::ptr::null_mut()) };
        result
    }

    /// # Safety
    /// The reference is local, and is not used again.
    pub unsafe fn forget(self, object: Object) {
        // SAFETY: this function's condition.
        unsafe { jni!(self, DeleteLocalRef, object.0) };
    }

    pub fn required(self, object: Object, what: &str) -> Java<()> {
        if object.is_null() { self.throw(SCHEDM_NULL_ARGUMENT, &format!("{what} is null")) } else { Ok(()) }
    }

    /// Always an error. An exception that a callback left pending stays, since it is the real cause.
    #[cold]
    pub fn throw<T>(self, status: schedm_status_t, message: &str) -> Java<T> {
        self.check()?;
        let (class, message) = (self.class(c"schedmetrics/SchedMetricsException")?, self.string(message)?.0);
        // SAFETY: the arguments fit the signature, and the method is called only if it was found.
        unsafe {
            let raise = jni!(self, GetStaticMethodID, class.0, c"raise".as_ptr(), c"(ILjava/lang/String;)V".as_ptr());
            self.check()?;
            jni!(self, CallStaticVoidMethodA, class.0, raise, [jvalue { i: status }, message.value()].as_ptr());
        }
        // It always throws, but JNI wants each call checked.
        self.check().and(Err(Thrown))
    }

    /// Runs a native method. A panic in its conversions becomes an exception, as one in the C ABI does.
    #[inline(always)]
    pub fn guarded<T>(self, body: impl FnOnce() -> Java<T>) -> Java<T> {
        without_panic(body).unwrap_or_else(|panic| self.throw(panic.status(), &panic.message))
    }

    /// Makes a call of the C ABI, and throws if it is refused.
    pub fn update(self, call: impl FnOnce(ErrorOut) -> schedm_status_t) -> Java<()> {
        let mut error = MaybeUninit::uninit();
        match call(Some(&mut error)) {
            SCHEDM_OK => Ok(()),
            // SAFETY: the call did not succeed.
            status => self.throw(status, &unsafe { message(&error) }),
        }
    }

    /// Makes a call that the host's event thread must survive. An unknown id, being routine, gives false. So does a
    /// limit, which the owner logs, as it does a detail that was dropped. Only bad input throws.
    #[inline(always)]
    pub fn report(self, call: impl FnOnce(ErrorOut) -> schedm_status_t) -> Java<bool> {
        let mut error = MaybeUninit::uninit();
        let status = call(Some(&mut error));
        // SAFETY: it is used only where the call did not succeed.
        let message = || unsafe { message(&error) };
        match status {
            SCHEDM_OK => Ok(true),
            SCHEDM_UNKNOWN_ID => Ok(false),
            SCHEDM_LIMIT | SCHEDM_ADJUSTED => self.warn(status, &message()).map(|()| status == SCHEDM_ADJUSTED),
            _ => self.throw(status, &message()),
        }
    }

    #[cold]
    fn warn(self, status: schedm_status_t, message: &str) -> Java<()> {
        let warn = self.method(self.owner, c"warn", c"(ILjava/lang/String;)V")?;
        // SAFETY: the arguments fit that signature.
        unsafe { self.invoke(warn, &[jvalue { i: status }, self.string(message)?.0.value()]) }
    }

    /// As `report`, for a call that takes no id.
    pub fn write(self, call: impl FnOnce(ErrorOut) -> schedm_status_t) -> Java<()> {
        self.report(call).map(drop)
    }

    /// Makes a call of the C ABI that has an output.
    pub fn call<T>(self, call: impl FnOnce(Option<&mut MaybeUninit<T>>, ErrorOut) -> schedm_status_t) -> Java<T> {
        let mut output = MaybeUninit::uninit();
        self.update(|error| call(Some(&mut output), error))?;
        // SAFETY: a call that succeeds writes its output.
        Ok(unsafe { output.assume_init() })
    }

    /// Makes a call of the C ABI that may succeed without writing its count, as through an orphan.
    pub fn call_or_zero(
        self,
        call: impl FnOnce(Option<&mut MaybeUninit<u64>>, ErrorOut) -> schedm_status_t,
    ) -> Java<u64> {
        let mut count = MaybeUninit::new(0);
        self.update(|error| call(Some(&mut count), error))?;
        // SAFETY: it began with a value.
        Ok(unsafe { count.assume_init() })
    }
}

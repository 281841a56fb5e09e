// Vocabulary types, memory, functions, threads, time and exceptions.
// A constructor that "requires __suitable" takes only some types, and the model does not say which.

namespace std {

template <class T> remove_reference_t<T>&& move(T&&);
template <class T> T&& forward(remove_reference_t<T>&);
template <class T> T&& forward(remove_reference_t<T>&&);
template <class T> const T& as_const(T&);
template <class T> T* addressof(T&);
template <class T> T* launder(T*);
template <class T> void swap(T&, T&);
template <class T, class U> T exchange(T&, U&&);
template <class To, class From> To bit_cast(const From&);

template <class T> class initializer_list {
 public:
  typedef T value_type;
  const T *begin() const, *end() const;
  size_t size() const;
};

template <class A, class B> struct pair {
  typedef A first_type;
  typedef B second_type;
  A first;
  B second;
  template <class C, class D> pair(const pair<C, D>&);
};
template <class A, class B> pair<decay_t<A>, decay_t<B>> make_pair(A&&, B&&);

template <class... T> class tuple {
 public:
  template <class... U> tuple(const tuple<U...>&);
  template <class A, class B> tuple(const pair<A, B>&);
};
template <class... T> tuple<decay_t<T>...> make_tuple(T&&...);
template <class... T> tuple<T&...> tie(T&...);
template <class... T> class variant {
 public:
  template <class U> variant(U&&) requires __suitable;
  size_t index() const;
};

template <class T> struct tuple_size final {};
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <size_t I, class T> struct tuple_element;
template <class A, class... R> struct tuple_element<0, tuple<A, R...>> { typedef A type; };
template <size_t I, class A, class... R> struct tuple_element<I, tuple<A, R...>> : tuple_element<I - 1, tuple<R...>> {};
template <size_t I, class A, class B> struct tuple_element<I, pair<A, B>> : tuple_element<I, tuple<A, B>> {};
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;

#define GET_FROM(Q, R) \
  template <size_t I, class... T> Q tuple_element_t<I, tuple<T...>> R get(Q tuple<T...> R); \
  template <size_t I, class... T> Q tuple_element_t<I, tuple<T...>> R get(Q variant<T...> R); \
  template <size_t I, class A, class B> Q tuple_element_t<I, tuple<A, B>> R get(Q pair<A, B> R); \
  template <class U, class... T> Q U R get(Q tuple<T...> R); \
  template <class U, class... T> Q U R get(Q variant<T...> R);
GET_FROM(, &)
GET_FROM(const, &)
GET_FROM(, &&)
template <class U, class... T> U* get_if(variant<T...>*);
template <class U, class... T> const U* get_if(const variant<T...>*);
template <class U, class V> bool holds_alternative(const V&);

#define HOLDER \
  typedef T value_type; \
  T &operator*() &, *operator->(), &value() &, &&operator*() &&, &&value() &&; \
  const T &operator*() const&, *operator->() const, &value() const&; \
  template <class U> T value_or(U&&) const; \
  template <class... A> T& emplace(A&&...); \
  bool has_value() const;

struct nullopt_t {};
extern const nullopt_t nullopt;
template <class T> class optional {
 public:
  HOLDER
  optional(nullopt_t);
  template <class U> optional(U&&) requires __suitable;
};
template <class T, class... A> optional<T> make_optional(A&&...);
template <class T, class E> class expected {
 public:
  HOLDER
  template <class U> expected(U&&) requires __suitable;
  E &error() &, &&error() &&;
  const E& error() const&;
};
class any {
 public:
  template <class U> any(U&&);
  bool has_value() const;
};
template <class T> T any_cast(const any&);
template <class T> T* any_cast(any*);

#define POINTER(name) \
  typedef remove_extent_t<T> element_type; \
  typedef element_type* pointer; \
  name(nullptr_t); \
  element_type *get() const, *operator->() const, &operator*() const, &operator[](size_t) const;

template <class T> struct default_delete {};
template <class T, class D = default_delete<T>> class unique_ptr {
 public:
  POINTER(unique_ptr)
  element_type* release();
  D& get_deleter();
};
template <class T> class shared_ptr {
 public:
  POINTER(shared_ptr)
  long use_count() const;
};
template <class T> class weak_ptr {
 public:
  typedef remove_extent_t<T> element_type;
  shared_ptr<T> lock() const;
  bool expired() const;
};
template <class T> class auto_ptr {
 public:
  POINTER(auto_ptr)
  T* release();
};
template <class T> class enable_shared_from_this {
 public:
  shared_ptr<T> shared_from_this();
  shared_ptr<const T> shared_from_this() const;
  weak_ptr<T> weak_from_this();
};
template <class T, class... A> unique_ptr<T> make_unique(A&&...);
template <class T, class... A> shared_ptr<T> make_shared(A&&...);
template <class T, class... A> shared_ptr<T> allocate_shared(A&&...);
template <class T, class P> shared_ptr<T> static_pointer_cast(const P&);
template <class T, class P> shared_ptr<T> dynamic_pointer_cast(const P&);
template <class T, class P> shared_ptr<T> const_pointer_cast(const P&);
template <class T> class allocator {
 public:
  typedef T value_type;
  T* allocate(size_t);
};

template <class> class function;
template <class R, class... A> class function<R(A...)> {
 public:
  template <class F> function(F) requires __suitable;
  R operator()(A...) const;
};
template <class T> class reference_wrapper {
 public:
  reference_wrapper(T&);
  T& get() const;
  operator T&() const;
};
template <class T> reference_wrapper<T> ref(T&);
template <class T> reference_wrapper<const T> cref(const T&);
template <class T> struct hash { size_t operator()(const T&) const; };

template <class T> struct atomic {
  typedef T value_type;
  atomic(T);
  operator T() const;
  T load(...) const, exchange(T, ...), fetch_add(...), fetch_sub(...), fetch_or(...), fetch_and(...), operator->() const;
  bool compare_exchange_weak(...), compare_exchange_strong(...);
};
typedef atomic<bool> atomic_bool;
typedef atomic<int> atomic_int;
typedef atomic<size_t> atomic_size_t;
enum memory_order { memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release, memory_order_acq_rel, memory_order_seq_cst };
class mutex { public: void lock(), unlock(); bool try_lock(); };
class recursive_mutex { public: void lock(), unlock(); bool try_lock(); };
class shared_mutex { public: void lock(), unlock(), lock_shared(), unlock_shared(); };
class condition_variable { public: void wait(...), notify_one(), notify_all(); };
template <class M> class lock_guard {};
template <class M> class unique_lock { public: M *mutex() const, *release(); bool owns_lock() const; };
class thread { public: class id {}; id get_id() const; void join(), detach(); bool joinable() const; };
template <class T> class shared_future { public: const T& get() const; };
template <class T> class future { public: T get(); shared_future<T> share(); };
template <class T> class promise { public: future<T> get_future(); };

template <long N, long D = 1> struct ratio { static const long num, den; };
typedef ratio<1, 1000000000> nano;
typedef ratio<1, 1000000> micro;
typedef ratio<1, 1000> milli;
namespace chrono {
template <class R, class P = ratio<1>> class duration {
 public:
  typedef R rep;
  typedef P period;
  template <class S, class Q> duration(const duration<S, Q>&) requires __suitable;
  R count() const;
  static duration zero(), min(), max();
};
typedef duration<long, nano> nanoseconds;
typedef duration<long, micro> microseconds;
typedef duration<long, milli> milliseconds;
typedef duration<long> seconds;
typedef duration<long, ratio<60>> minutes;
typedef duration<long, ratio<3600>> hours;
template <class D, class F> D duration_cast(const F&);
template <class C, class D = typename C::duration> class time_point {
 public:
  template <class E> time_point(const time_point<C, E>&) requires __suitable;
  D time_since_epoch() const;
};
}
class random_device { public: typedef unsigned result_type; result_type operator()(); };

// Of these the model knows only that they are classes, which is enough to tell overloads apart.
class locale { public: static const int none, collate, ctype, monetary, numeric, time, messages, all; static const locale& classic(); };
class type_info { public: const char* name() const; };
class exception_ptr { public: exception_ptr(nullptr_t); };
class monostate {};
template <size_t N> class bitset { public: bitset(unsigned long long); size_t size() const, count() const; };
template <class T> class complex { public: typedef T value_type; complex(T); template <class U> complex(const complex<U>&); T real() const, imag() const; };

class exception { public: virtual ~exception(); virtual const char* what() const; };
class logic_error : public exception {};
class runtime_error : public exception {};
class bad_alloc : public exception {};
class bad_cast : public exception {};
class invalid_argument : public logic_error {};
class domain_error : public logic_error {};
class length_error : public logic_error {};
class out_of_range : public logic_error {};
class range_error : public runtime_error {};
class overflow_error : public runtime_error {};
class error_code { public: template <class E> error_code(E) requires __suitable; int value() const; string message() const; };
class system_error : public runtime_error { public: const error_code& code() const; };

}

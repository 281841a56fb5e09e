// Containers, iterators and algorithms. Allocators, comparisons and hashes change no type, and are left out.

namespace std {

template <class T> class __iterator {
 public:
  typedef remove_const_t<T> value_type;
  typedef T& reference;
  typedef T* pointer;
  typedef ptrdiff_t difference_type;
  template <class U> __iterator(const __iterator<U>&) requires __suitable;
  T &operator*() const, *operator->() const, &operator[](ptrdiff_t) const;
  __iterator operator+(ptrdiff_t) const, operator-(ptrdiff_t) const, base() const, &operator++(), operator++(int);
  template <class U> ptrdiff_t operator-(const __iterator<U>&) const;
};
template <class I> struct iterator_traits {
  typedef typename I::value_type value_type;
  typedef typename I::reference reference;
  typedef typename I::pointer pointer;
  typedef ptrdiff_t difference_type;
};
template <class T> struct iterator_traits<T*> : iterator_traits<__iterator<T>> {};
template <class I> class reverse_iterator {
 public:
  typedef typename iterator_traits<I>::value_type value_type;
  typename iterator_traits<I>::reference operator*() const;
  typename iterator_traits<I>::pointer operator->() const;
  I base() const;
};

template <class T> class __container {
 public:
  typedef remove_const_t<T> value_type;
  typedef size_t size_type;
  typedef ptrdiff_t difference_type;
  typedef T &reference, *pointer;
  typedef const T &const_reference, *const_pointer;
  typedef __iterator<T> iterator, reverse_iterator;
  typedef __iterator<const T> const_iterator, const_reverse_iterator;
  iterator begin(), end(), rbegin(), rend();
  const_iterator begin() const, end() const, rbegin() const, rend() const, cbegin() const, cend() const, crbegin() const, crend() const;
  size_t size() const, max_size() const;
  bool empty() const;
  void clear(), swap(...);
};

template <class T> class __sequence : public __container<T> {
 public:
  T &operator[](size_t), &at(size_t), &front(), &back(), *data();
  const T &operator[](size_t) const, &at(size_t) const, &front() const, &back() const, *data() const;
  T &emplace_back(...), &emplace_front(...);
  __iterator<T> insert(...), emplace(...), erase(...);
  size_t capacity() const;
  void push_back(...), pop_back(), push_front(...), pop_front(), resize(...), reserve(size_t), assign(...), shrink_to_fit();
};
template <class T> class vector : public __sequence<T> { public: vector(initializer_list<T>); };
template <class T> class deque : public __sequence<T> { public: deque(initializer_list<T>); };
template <class T> class list : public __sequence<T> { public: list(initializer_list<T>); };
template <class T> class forward_list : public __sequence<T> { public: forward_list(initializer_list<T>); };
template <class T, size_t N> struct array : __sequence<T> {};
template <class T, size_t N> struct tuple_size<array<T, N>> : integral_constant<size_t, N> {};
template <size_t I, class T, size_t N> T& get(array<T, N>&);
template <size_t I, class T, size_t N> T&& get(array<T, N>&&);
template <size_t I, class T, size_t N> const T& get(const array<T, N>&);

template <class T> class span {
 public:
  typedef T element_type;
  typedef remove_cv_t<T> value_type;
  typedef __iterator<T> iterator;
  template <class C> span(C&&) requires __suitable;
  T &operator[](size_t) const, &front() const, &back() const, *data() const;
  iterator begin() const, end() const, rbegin() const, rend() const;
  span subspan(...) const, first(size_t) const, last(size_t) const;
  size_t size() const, size_bytes() const;
  bool empty() const;
};

template <class K, class T> class __lookup : public __container<T> {
 public:
  typedef K key_type;
  __iterator<T> find(...), lower_bound(...), upper_bound(...), emplace_hint(...), erase(__iterator<const T>), erase(__iterator<T>);
  __iterator<const T> find(...) const, lower_bound(...) const, upper_bound(...) const;
  pair<__iterator<T>, __iterator<T>> equal_range(...);
  pair<__iterator<const T>, __iterator<const T>> equal_range(...) const;
  size_t count(...) const, erase(const K&);
  bool contains(...) const;
};
template <class K, class T> class __unique : public __lookup<K, T> {
 public:
  template <class V> pair<__iterator<T>, bool> insert(V&&);
  template <class H, class V> __iterator<T> insert(H, V&&);
  pair<__iterator<T>, bool> emplace(...), try_emplace(...), insert_or_assign(...);
};
template <class K, class T> class __multiple : public __lookup<K, T> {
 public:
  __iterator<T> insert(...), emplace(...);
};
template <class K, class V> class __map : public __unique<K, pair<const K, V>> {
 public:
  typedef V mapped_type;
  V &operator[](const K&), &at(const K&);
  const V& at(const K&) const;
};
template <class K, class V> class map : public __map<K, V> {};
template <class K, class V> class unordered_map : public __map<K, V> {};
template <class K, class V> class multimap : public __multiple<K, pair<const K, V>> { public: typedef V mapped_type; };
template <class K, class V> class unordered_multimap : public __multiple<K, pair<const K, V>> { public: typedef V mapped_type; };
template <class K> class set : public __unique<K, const K> {};
template <class K> class unordered_set : public __unique<K, const K> {};
template <class K> class multiset : public __multiple<K, const K> {};
template <class K> class unordered_multiset : public __multiple<K, const K> {};

template <class T> class __adaptor {
 public:
  typedef T value_type;
  size_t size() const;
  bool empty() const;
  void push(...), pop(), emplace(...);
};
template <class T> class stack : public __adaptor<T> { public: T& top(); const T& top() const; };
template <class T> class queue : public __adaptor<T> { public: T &front(), &back(); const T &front() const, &back() const; };
template <class T> class priority_queue : public __adaptor<T> { public: const T& top() const; };

#define RANGE_ACCESS(name) \
  template <class C> typename C::iterator name(C&); \
  template <class C> typename C::const_iterator name(const C&); \
  template <class C> typename C::const_iterator c##name(const C&); \
  template <class T, size_t N> T* name(T (&)[N]);
RANGE_ACCESS(begin) RANGE_ACCESS(end) RANGE_ACCESS(rbegin) RANGE_ACCESS(rend)
#define OUTPUT(name, written) \
  typedef void value_type; \
  name &operator*(), &operator++(), operator++(int), &operator=(const written&);
template <class C> class back_insert_iterator { public: typedef C container_type; OUTPUT(back_insert_iterator, typename C::value_type) };
template <class T, class C = char> class ostream_iterator { public: typedef C char_type; OUTPUT(ostream_iterator, T) };
template <class C> class ostreambuf_iterator { public: typedef C char_type; ostreambuf_iterator(basic_ostream<C>&); ostreambuf_iterator(basic_streambuf<C>*); OUTPUT(ostreambuf_iterator, C) };
template <class C> back_insert_iterator<C> back_inserter(C&);
template <class C> size_t size(const C&);
template <class I> I next(I, ptrdiff_t = 1);
template <class I> I prev(I, ptrdiff_t = 1);
template <class I> ptrdiff_t distance(I, I);

#define FINDS(name) template <class I> I name(I, I, ...);
FINDS(find) FINDS(find_if) FINDS(find_if_not) FINDS(find_first_of) FINDS(adjacent_find) FINDS(search) FINDS(lower_bound)
FINDS(upper_bound) FINDS(min_element) FINDS(max_element) FINDS(remove_if) FINDS(remove) FINDS(unique) FINDS(partition)
FINDS(stable_partition) FINDS(partition_point) FINDS(rotate)
#define GIVES(type, name) template <class I> type name(I, I, ...);
GIVES(bool, any_of) GIVES(bool, all_of) GIVES(bool, none_of) GIVES(bool, equal) GIVES(bool, binary_search) GIVES(bool, is_sorted)
GIVES(ptrdiff_t, count) GIVES(ptrdiff_t, count_if)
GIVES(void, sort) GIVES(void, stable_sort) GIVES(void, reverse) GIVES(void, fill) GIVES(void, replace)
template <class I> pair<I, I> equal_range(I, I, ...);
template <class I> pair<I, I> minmax_element(I, I, ...);
template <class I, class O> O copy(I, I, O);
template <class I, class O> O move(I, I, O);
template <class I, class O, class P> O copy_if(I, I, O, P);
template <class I, class O, class F> O transform(I, I, O, F);
template <class I, class F> F for_each(I, I, F);
template <class I, class T> T accumulate(I, I, T, ...);
template <class T> const T& min(const T&, const T&, ...);
template <class T> const T& max(const T&, const T&, ...);
template <class T> T min(initializer_list<T>);
template <class T> T max(initializer_list<T>);
template <class T> const T& clamp(const T&, const T&, const T&);

}

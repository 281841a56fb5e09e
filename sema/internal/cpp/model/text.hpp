// Strings, streams and paths.

namespace std {

#define SEARCHES \
  static const size_t npos; \
  size_t length() const, find(...) const, rfind(...) const, find_first_of(...) const, find_last_of(...) const, \
    find_first_not_of(...) const, find_last_not_of(...) const, copy(...) const; \
  int compare(...) const; \
  bool starts_with(...) const, ends_with(...) const, contains(...) const;

template <class C> class basic_string_view : public __sequence<const C> {
 public:
  SEARCHES
  basic_string_view(const C*);
  basic_string_view substr(...) const;
};

template <class C> class basic_string : public __sequence<C> {
 public:
  SEARCHES
  basic_string(const C*);
  basic_string(initializer_list<C>);
  operator basic_string_view<C>() const;
  const C* c_str() const;
  basic_string substr(...) const;
  basic_string &append(...), &assign(...), &replace(...), &insert(size_t, ...), &erase(size_t = 0, size_t = 0);
  __iterator<C> insert(__iterator<const C>, ...), erase(__iterator<const C>, ...);
};
template <class C, class R> basic_string<C> operator+(const basic_string<C>&, const R&);
template <class C> basic_string<C> operator+(const C*, const basic_string<C>&);
template <class C> basic_string<C> operator+(C, const basic_string<C>&);

typedef basic_string<char> string;
typedef basic_string<wchar_t> wstring;
typedef basic_string<char8_t> u8string;
typedef basic_string<char16_t> u16string;
typedef basic_string<char32_t> u32string;
typedef basic_string_view<char> string_view;
typedef basic_string_view<wchar_t> wstring_view;
typedef basic_string_view<char16_t> u16string_view;

template <class T> string to_string(T);
template <class T> wstring to_wstring(T);
template <class... A> string format(const char*, A&&...);
int stoi(const string&, ...);
long stol(const string&, ...);
long long stoll(const string&, ...);
unsigned long stoul(const string&, ...);
unsigned long long stoull(const string&, ...);
float stof(const string&, ...);
double stod(const string&, ...);

typedef long streamsize, streamoff;
class ios_base { public: streamsize precision(...), width(...); };
// Its base stands for the virtual functions that are left out.
template <class C> class basic_streambuf : __virtuals { public: typedef C char_type; streamsize sgetn(C*, streamsize), sputn(const C*, streamsize); };
template <class C> class basic_ios : public ios_base {
 public:
  typedef C char_type;
  bool good() const, fail() const, bad() const, eof() const;
  basic_streambuf<C>* rdbuf(...) const;
};
template <class C> class basic_ostream : public virtual basic_ios<C> {
 public:
  template <class T> basic_ostream& operator<<(const T&);
  basic_ostream &write(const C*, streamsize), &put(C), &flush();
};
template <class C> class basic_istream : public virtual basic_ios<C> {
 public:
  template <class T> basic_istream& operator>>(T&&);
  basic_istream &read(C*, streamsize), &get(C&), &ignore(...), &unget(), &putback(C), &seekg(...);
  int get(), peek();
  streamsize gcount() const;
};
template <class C> class basic_iostream : public basic_istream<C>, public basic_ostream<C> {};
template <class C> class basic_ostringstream : public basic_ostream<C> { public: basic_string<C> str(...) const; };
template <class C> class basic_istringstream : public basic_istream<C> { public: basic_string<C> str(...) const; };
template <class C> class basic_stringstream : public basic_iostream<C> { public: basic_string<C> str(...) const; };
template <class C> class basic_ofstream : public basic_ostream<C> { public: bool is_open() const; };
template <class C> class basic_ifstream : public basic_istream<C> { public: bool is_open() const; };
template <class C> class basic_fstream : public basic_iostream<C> { public: bool is_open() const; };

#define STREAM(name) typedef basic_##name<char> name; typedef basic_##name<wchar_t> w##name;
STREAM(ios) STREAM(streambuf) STREAM(ostream) STREAM(istream) STREAM(iostream) STREAM(ostringstream) STREAM(istringstream)
STREAM(stringstream) STREAM(ofstream) STREAM(ifstream) STREAM(fstream)
extern ostream cout, cerr, clog;
extern istream cin;
extern wostream wcout, wcerr;
template <class C> basic_istream<C>& getline(basic_istream<C>&, basic_string<C>&, ...);

namespace filesystem {

class path {
 public:
  typedef char value_type;
  __iterator<const path> begin() const, end() const;
  path(const char*);
  path(const wchar_t*);
  path(string_view);
  path(const std::string&);
  path(const std::wstring&);
  operator std::string() const;
  path filename() const, stem() const, extension() const, parent_path() const, lexically_normal() const;
  std::string string() const, generic_string() const;
  std::wstring wstring() const;
  const char* c_str() const;
  bool empty() const;
};
path operator/(const path&, const path&), current_path(), temp_directory_path(), absolute(const path&), canonical(const path&);

}

}

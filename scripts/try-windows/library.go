package main

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
)

// exportTable is the section .edata with one export (PE Format, "The .edata Section").
type exportTable struct {
	_                                     [3]uint32
	Library, FirstOrdinal                 uint32
	Functions, Names                      uint32
	AddressTable, NameTable, OrdinalTable uint32

	Address, Name, Ordinal uint32
}

// forwardingLibrary returns a 64-bit DLL with no code, whose one export stands for a function of another.
func forwardingLibrary(name, target string) []byte {
	const page, signatureAt = 0x1000, 0x40
	const tables, texts = page + 40, page + 52
	exports := exportTable{
		Library: texts, FirstOrdinal: 1, Functions: 1, Names: 1,
		AddressTable: tables, NameTable: tables + 4, OrdinalTable: tables + 8,
		Name: texts, Address: texts + uint32(len(name)) + 1, // An address inside the section makes a forwarder.
	}
	optional := pe.OptionalHeader64{
		Magic: 0x20b, ImageBase: 0x180000000, SectionAlignment: page, FileAlignment: page, MajorSubsystemVersion: 6,
		SizeOfImage: 2 * page, SizeOfHeaders: page, Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, NumberOfRvaAndSizes: 16,
	}
	optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT] = pe.DataDirectory{VirtualAddress: page, Size: page}
	header := pe.FileHeader{
		Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1, SizeOfOptionalHeader: uint16(binary.Size(optional)),
		Characteristics: pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_LARGE_ADDRESS_AWARE | pe.IMAGE_FILE_DLL,
	}
	section := pe.SectionHeader32{
		VirtualSize: page, VirtualAddress: page, SizeOfRawData: page, PointerToRawData: page,
		Characteristics: pe.IMAGE_SCN_CNT_INITIALIZED_DATA | pe.IMAGE_SCN_MEM_READ,
	}
	image := make([]byte, 2*page)
	put := func(offset int, parts ...any) {
		var encoded bytes.Buffer
		for _, part := range parts {
			_ = binary.Write(&encoded, binary.LittleEndian, part) // Each part has a fixed size.
		}
		copy(image[offset:], encoded.Bytes())
	}
	put(0, []byte("MZ"))
	put(signatureAt-4, uint32(signatureAt), []byte("PE\x00\x00"), header, optional, section)
	put(page, exports, []byte(name+"\x00"+target))
	return image
}

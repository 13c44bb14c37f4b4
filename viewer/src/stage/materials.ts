import {
  ClampToEdgeWrapping,
  DoubleSide,
  FrontSide,
  LinearFilter,
  type Material,
  MeshBasicMaterial,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
  Vector2,
} from "three";
import { type TextureUse, texturesOf } from "../protocol";
import type { Assets } from "../scene/assets";
import type { ShapedNode } from "../scene/node";
import { layPattern } from "./pattern";
import { hasLamps, shade } from "./shading";

const WRAPS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping };
const GLTF_NEAREST = 9728;

/** Textures that are clones of one share its image on the graphics card. */
const originals = new WeakMap<ImageBitmap, Texture>();

/** White, since each instance brings its own colour. */
export function materialOf(node: ShapedNode, assets: Assets): Material {
  const material = plainMaterialOf(node, assets);
  const additions = [...(node.look.finish.unlit ? [] : [shade]), ...(node.details.projection ? [layPattern] : [])];
  material.onBeforeCompile = (shader) => {
    for (const add of additions) add(shader);
  };
  material.customProgramCacheKey = () => `${Boolean(node.details.projection)} ${hasLamps()}`;
  return material;
}

function plainMaterialOf({ look, primitive }: ShapedNode, assets: Assets): Material {
  const { finish, shape } = look;
  const use = (slot: TextureUse["slot"]) => texturesOf(finish).find((texture) => texture.slot === slot);
  const map = (slot: TextureUse["slot"]) => textureOf(use(slot), assets);
  const blends = finish.alpha_mode === "blend";
  const common = {
    map: map("color"),
    vertexColors: shape.geometry.hasAttribute("color"),
    side: finish.double_sided || primitive === "plane" ? DoubleSide : FrontSide,
    opacity: finish.alpha_mode === "opaque" ? 1 : finish.opacity,
    alphaTest: finish.alpha_mode === "mask" ? finish.alpha_cutoff : 0,
    transparent: blends,
    depthWrite: !blends,
    // A plane is most often laid right on something, and should show.
    polygonOffset: primitive === "plane",
    polygonOffsetFactor: -1,
    polygonOffsetUnits: -1,
  };
  if (finish.unlit) return new MeshBasicMaterial({ ...common, toneMapped: false });
  const metallicRoughness = map("metallic_roughness");
  const bumpiness = use("normal")?.strength ?? 1;
  return new MeshStandardMaterial({
    ...common,
    flatShading: !shape.geometry.hasAttribute("normal"),
    roughness: finish.roughness,
    metalness: finish.metallic,
    roughnessMap: metallicRoughness,
    metalnessMap: metallicRoughness,
    emissive: finish.emissive,
    emissiveIntensity: finish.emissive_strength,
    emissiveMap: map("emissive"),
    normalMap: map("normal"),
    normalScale: new Vector2(bumpiness, -bumpiness), // glTF's V runs downward.
    aoMap: map("occlusion"),
    aoMapIntensity: use("occlusion")?.strength ?? 1,
  });
}

export function disposeMaterial(material: Material): void {
  for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
  material.dispose();
}

function textureOf(use: TextureUse | undefined, assets: Assets): Texture | null {
  const image = use && assets.images.get(use.image);
  if (!image) return null;
  const original = originals.get(image) ?? new Texture(image);
  originals.set(image, original);
  const texture = original.clone();
  texture.flipY = false;
  texture.colorSpace = use.slot === "color" || use.slot === "emissive" ? SRGBColorSpace : NoColorSpace;
  texture.channel = Math.min(use.uv_set, 3);
  texture.wrapS = WRAPS[use.wrap[0]];
  texture.wrapT = WRAPS[use.wrap[1]];
  texture.magFilter = use.mag_filter === GLTF_NEAREST ? NearestFilter : LinearFilter;
  texture.anisotropy = 4;
  // KHR_texture_transform scales and then turns, which is not the order of three's own fields.
  const [cos, sin] = [Math.cos(use.rotation), Math.sin(use.rotation)];
  const [[u, v], [across, down]] = [use.offset, use.scale];
  texture.matrix.set(across * cos, down * sin, u, -across * sin, down * cos, v, 0, 0, 1);
  texture.matrixAutoUpdate = false;
  return texture;
}
